import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores([".tools", "dist", "target", "assets/examples", "**/fixtures", "**/snapshots", "tests/language"]),
  js.configs.recommended,
  typescript.configs.strict,
  { rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] } },
);
