module.exports = function (config) {
  config.set({
    frameworks: ["jasmine"],
    files: [
      // The order matters: each script uses the globals of those before it.
      "src/widgets.js",
      "src/tabs.js",
      "spec/**/*.spec.js",
      { pattern: "spec/fixtures/*.html", included: false },
    ],
    browsers: ["ChromeHeadless"],
    singleRun: true,
  });
};
