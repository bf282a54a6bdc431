package scripttest

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func display(ts *testscript.TestScript, _ []string) {
	cmd, pipe := start(ts, nil, "Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset")
	ts.Defer(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	number, err := bufio.NewReader(pipe).ReadString('\n')
	ts.Check(err)
	ts.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

func record(ts *testscript.TestScript, args []string) {
	cmd := prepare(ts, "footlight", append([]string{"record", "--offline"}, args...)...)
	pipe, err := cmd.StdoutPipe()
	ts.Check(err)
	cmd.Stderr = cmd.Stdout
	ts.Check(cmd.Start())
	follow(ts, cmd, pipe)
	await(ts, []string{"footlight: recording"})
}

// point measures from the window's bottom, since the height of the browser's own bars varies.
func point(ts *testscript.TestScript, args []string) {
	xdotool := func(args ...string) string {
		out, _ := prepare(ts, "xdotool", args...).Output()
		return string(out)
	}
	right, err := strconv.Atoi(args[1])
	ts.Check(err)
	up, err := strconv.Atoi(args[2])
	ts.Check(err)
	// A page takes no input until it has been drawn, so the pointer stirs until the page tells that it has moved.
	for deadline, stir := time.Now().Add(patience), 0; time.Now().Before(deadline); stir = 1 - stir {
		var window, left, top, width, height int
		geometry := xdotool("search", "--onlyvisible", "--name", "^"+args[0], "getwindowgeometry", "--shell")
		if _, err := fmt.Sscanf(geometry, "WINDOW=%d\nX=%d\nY=%d\nWIDTH=%d\nHEIGHT=%d", &window, &left, &top, &width, &height); err != nil {
			continue
		}
		x, y := left+right, top+height-up
		title := xdotool("mousemove", strconv.Itoa(x), strconv.Itoa(y+stir), "getwindowname", strconv.Itoa(window))
		if strings.Contains(title, fmt.Sprintf(" %d,%d ", x, y)) || strings.Contains(title, fmt.Sprintf(" %d,%d ", x, y+1)) {
			return
		}
	}
	ts.Fatalf("the page %s never saw the pointer there", args[0])
}
