package main

import (
	"context"
	"fmt"
	"strings"

	"footlight/discovery/process"
)

// running is a process, and those that it started.
type running struct {
	pid        int
	command    string
	residentMB float64
	children   []*running
}

// processes returns the server's process as it is now.
func (e *editor) processes(ctx context.Context) (*running, error) {
	listing, err := process.Command(ctx, "ps", "-A", "-ww", "-o", "pid=,ppid=,rss=,args=").Output()
	if err != nil {
		return nil, fmt.Errorf("listing processes with ps: %w", err)
	}
	byID, parents := map[int]*running{}, map[*running]int{}
	for line := range strings.Lines(string(listing)) {
		var pid, parent, kibibytes int
		if _, err := fmt.Sscan(line, &pid, &parent, &kibibytes); err != nil {
			return nil, fmt.Errorf("reading %q from ps: %w", line, err)
		}
		byID[pid] = &running{pid: pid, command: line, residentMB: float64(kibibytes) * 1024 / 1e6}
		parents[byID[pid]] = parent
	}
	for child, id := range parents {
		if parent := byID[id]; parent != nil && parent != child {
			parent.children = append(parent.children, child)
		}
	}
	if byID[e.server.Pid] == nil {
		return nil, fmt.Errorf("the server, process %d, is not running", e.server.Pid)
	}
	return byID[e.server.Pid], nil
}

// browsers leaves out the other children, such as a build.
func (r *running) browsers() (found []*running) {
	for _, child := range r.children {
		if strings.Contains(child.command, "--remote-debugging-pipe") {
			found = append(found, child)
		}
	}
	return found
}

// total adds up some processes and all below them. Pages that they share count once for each.
func total(processes []*running) (residentMB float64, count int) {
	for _, p := range processes {
		belowMB, below := total(p.children)
		residentMB, count = residentMB+p.residentMB+belowMB, count+1+below
	}
	return residentMB, count
}
