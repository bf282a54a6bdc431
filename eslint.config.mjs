import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/testdata/", "**/dist/", "bin/", "examples/cpp/build/", "examples/rust/target/"]),
  js.configs.recommended,
  ts.configs.recommended,
  {
    // The source that tsc checks also gets the rules that need types.
    files: ["testpage/src/**/*.ts", "results/report/page/*.ts", "editors/vscode/src/**/*.ts", "discovery/script/foreign/evaluator/*.ts", "executor/script/vite/server/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  {
    files: ["**/*.{js,mjs,cjs,jsx}"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["examples/{karma,qunit}/**/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.jasmine, ...globals.qunit } },
  },
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
);
