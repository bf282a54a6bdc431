it("runs first, in a document of its own", () => {});
