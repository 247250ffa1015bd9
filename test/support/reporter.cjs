const { reporters } = require("mocha");

/** Mocha's usual output, and then one line of totals. In CI a skipped test fails the run. */
module.exports = class TotalsReporter extends reporters.Spec {
  done(failures, exit) {
    const { passes, pending } = this.stats;
    const forbiddenSkips = process.env.CI === "true" ? pending : 0;
    if (forbiddenSkips > 0) console.log("In CI no test may be skipped.");
    console.log(`${passes} passed, ${failures} failed, ${pending} skipped`);
    exit(failures + forbiddenSkips);
  }
};
