import * as vscode from "vscode";
import type { CoveredFile } from "./protocol";

/** A file's totals, and the lines that VS Code asks for when it opens the file. */
export class LineCoverage extends vscode.FileCoverage {
  private readonly lines: CoveredFile["lines"];

  constructor({ uri, lines }: CoveredFile) {
    super(vscode.Uri.parse(uri), new vscode.TestCoverageCount(lines.filter(([, hits]) => hits > 0).length, lines.length));
    this.lines = lines;
  }

  details(): vscode.StatementCoverage[] {
    return this.lines.map(([line, hits]) => new vscode.StatementCoverage(hits, new vscode.Position(line - 1, 0)));
  }
}
