export default {
    base: "./",
    build: {target: "es2022", chunkSizeWarningLimit: 1000}, // the examples await at their top level
};
