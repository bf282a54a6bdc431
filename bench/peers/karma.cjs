module.exports = (config) =>
  config.set({
    // Naming the plug-ins spares Karma its search for them.
    plugins: ["karma-mocha", "karma-esbuild", "karma-chrome-launcher"],
    frameworks: ["mocha"],
    files: [{ pattern: "test/*.test.ts", type: "js", watched: false }],
    preprocessors: { "test/*.test.ts": ["esbuild"] },
    reporters: ["dots"],
    hostname: "127.0.0.1",
    listenAddress: "127.0.0.1",
    browsers: ["Shell"],
    customLaunchers: { Shell: { base: "ChromeHeadless", flags: ["--no-sandbox", "--remote-debugging-port=0"] } },
    autoWatch: false,
    singleRun: true,
  });
