// The VS Code extension: it starts `adut lsp` for .game files.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const command = vscode.workspace.getConfiguration("adut").get("path");
  const options = { documentSelector: [{ language: "adut" }] };
  client = new LanguageClient("adut", "Adut", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    const message = "Adut could not be started. Set adut.path to the full path of the program.";
    vscode.window.showErrorMessage(message, "Open the setting").then((chosen) => {
      if (chosen) vscode.commands.executeCommand("workbench.action.openSettings", "adut.path");
    });
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function activate(context) {
  const restart = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration("adut.path")) await stop().then(start);
  });
  context.subscriptions.push(restart);
  await start();
}

module.exports = { activate, deactivate: stop };
