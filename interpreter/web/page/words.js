// Small pieces of English.

const AND = new Intl.ListFormat("en-GB");

/** "Anna, Wren and Finch". */
export const listed = (items) => AND.format(items);

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A name from a rule file as words: `order_up` as "order up". */
export const spaced = (name) => name.replaceAll("_", " ");
