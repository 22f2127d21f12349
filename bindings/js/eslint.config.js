// For all of the project's JavaScript. `make lint` runs it from the root of the repository.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
    {ignores: ["**/generated/", "build/"]},
    js.configs.recommended,
    {rules: {eqeqeq: "error", "prefer-const": "error", "max-len": ["error", 120]}},
    {files: ["bindings/js/examples/**", "play/**"], languageOptions: {globals: globals.browser}},
    {files: ["play/**"], languageOptions: {sourceType: "script"}},
    {files: ["tests/**", "bench/**", "bindings/js/pack.js"], languageOptions: {globals: globals.node}},
    {
        files: ["**/*.ts"],
        extends: typescript.configs.recommendedTypeChecked,
        languageOptions: {parserOptions: {projectService: true}},
    },
);
