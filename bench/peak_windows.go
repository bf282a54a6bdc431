package main

import "os"

// peakMB returns 0, which meets no target: Windows does not keep the figure for an ended process.
func peakMB(*os.ProcessState) float64 { return 0 }
