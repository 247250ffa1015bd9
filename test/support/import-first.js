// Where Node can require an ES module, mocha requires each test file, and tsx then compiles it to CommonJS. The test
// would hold second copies of the modules that the product imports lazily. Told that Node cannot, mocha imports.
Object.defineProperty(process.features, "require_module", { value: false });
