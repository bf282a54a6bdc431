package browser

import (
	"strings"
	"sync"
)

// lastBytes keeps the end of what the browser logs, to explain a failed launch.
type lastBytes struct {
	mu   sync.Mutex
	kept []byte
}

func (l *lastBytes) Write(p []byte) (int, error) {
	const limit = 8 << 10
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept = append(l.kept, p...)
	l.kept = l.kept[max(0, len(l.kept)-limit):]
	return len(p), nil
}

// explain returns the log, and advice where its cause is a known one, to follow an error's first line.
func (l *lastBytes) explain() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	log := strings.TrimSpace(string(l.kept))
	if log == "" {
		return ""
	}
	advice := ""
	for _, sign := range []string{"No usable sandbox", "SUID sandbox", "Failed to move to new namespace"} {
		if strings.Contains(log, sign) {
			advice = "\nChromium cannot set up its sandbox here. Install your system's sandbox helper (on Debian, chromium-sandbox), " +
				"or allow unprivileged user namespaces (on Ubuntu: sysctl kernel.apparmor_restrict_unprivileged_userns=0)."
		}
	}
	return advice + "\nIt wrote:\n" + log
}
