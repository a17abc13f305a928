import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target/", "**/dist/", "**/.venv/"]),
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "prefer-const": "error",
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  { files: ["clients/js/**"], languageOptions: { globals: globals.node } },
  { files: ["crates/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.mts"],
    extends: [typescript.configs.recommended],
  },
  {
    files: ["**/*.{ts,cts}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] },
  },
);
