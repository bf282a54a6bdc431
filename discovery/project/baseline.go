package project

// BaselineSuffix makes the name of a baseline file from that of its test file. Patterns never match such a file,
// or one like spec/**/* would load it as a script.
const BaselineSuffix = ".baseline"
