export default {
    base: "./",
    build: {target: "es2022", chunkSizeWarningLimit: 1500}, // the examples await at their top level
};
