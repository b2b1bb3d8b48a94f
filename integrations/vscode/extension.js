// Starts `chartlint lsp` for the files that a chart may have.
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

// Templates go by several language names, or by none, so files are chosen by
// path. The server leaves alone those that belong to no chart.
const documentSelector = ['**/*.{yaml,yml,tpl}', '**/templates/**', '**/values.schema.json']
  .map((pattern) => ({ scheme: 'file', pattern }));

let client;

async function start(outputChannel) {
  const command = vscode.workspace.getConfiguration('chartlint').get('path');
  client = new LanguageClient('chartlint', 'chartlint', { command, args: ['lsp'] }, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch (error) {
    vscode.window.showErrorMessage(`Cannot run ${command}: install chartlint, or set chartlint.path. (${error.message ?? error})`);
  }
}

async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

async function activate(context) {
  const output = vscode.window.createOutputChannel('chartlint');
  const restart = () => deactivate().then(() => start(output));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand('chartlint.restart', restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('chartlint.path') && restart()),
  );
  await start(output);
}

module.exports = { activate, deactivate };
