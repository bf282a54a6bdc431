it("buys", () => {
  // the steps
});
