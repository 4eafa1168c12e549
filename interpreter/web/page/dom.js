// Building elements. Strings always become text nodes, so words from a rule file stay words.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name === "class")
      element.classList.add(...Object.keys(value).filter((key) => value[key]));
    else element.setAttribute(name, value === true ? "" : value);
  }
  return put(element, children);
}

/** `h("p.note", {title: "x", class: {on: true}}, "text")`. The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  return fill(element, attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replace an element's children. Lists are flattened; false, null and undefined are dropped. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const PRIMARY = { class: { primary: true } };

export function button(label, onclick, attributes = {}) {
  return h("button.button", { type: "button", onclick, ...attributes }, label);
}

export function dialog(title, content, attributes = {}) {
  const element = h(
    "dialog.paper",
    { "aria-label": title, onclose: () => element.remove(), ...attributes },
    h(
      "header",
      h("h2", title),
      button("Close", () => element.close()),
    ),
    content,
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/** A message in which `names` are set as code. */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", part) : part));
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
