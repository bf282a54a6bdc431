package browser

import (
	"runtime"
	"slices"
	"strings"
)

const resolverFlag = "--host-resolver-rules"

func (o Options) flags(profile string, asRoot bool) []string {
	flags := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + profile,
		"--no-first-run", "--no-default-browser-check", "--no-startup-window", "--mute-audio",
		"--password-store=basic", "--use-mock-keychain", "--disable-extensions", "--disable-breakpad", "--disable-field-trial-config",
		// The browser itself contacts nobody.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		// Pages that run side by side all behave as the one in front.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection", "--disable-hang-monitor",
		"--disable-popup-blocking",
		// Containers often give shared memory only 64 MB.
		"--disable-dev-shm-usage",
	}
	if !o.Headed {
		// With no screen, drawing through an emulated GPU only costs time. WebGL stays.
		flags = append(flags, "--headless", "--disable-gpu-compositing")
		// Tests have a mouse even if the machine has none, so styles under (hover: hover) and (pointer: fine) apply.
		flags = append(flags, "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if o.DevTools {
		flags = append(flags, "--auto-open-devtools-for-tabs")
	}
	if o.Debuggable {
		flags = append(flags, "--remote-debugging-port=0")
	}
	if o.Offline {
		flags = append(flags, "--no-proxy-server", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp")
	}
	// Chromium refuses to sandbox root.
	if asRoot {
		flags = append(flags, "--no-sandbox")
	}
	// Chromium heeds only the last of a repeated flag, so the project's lists join ours.
	lists := map[string][]string{
		resolverFlag: {o.resolverRules()},
		// A tab goes from one document to the next many times. These each make that cost a new frame host,
		// a cached copy of the old page or a spare process, and pages cannot tell that they are off.
		"--disable-features": {"RenderDocument", "BackForwardCache", "ProactivelySwapBrowsingInstance", "PaintHolding", "SpareRendererForSitePerProcess"},
	}
	if runtime.GOOS == "linux" {
		// It saves a process, which has no sandbox here anyway.
		lists["--enable-features"] = []string{"NetworkServiceInProcess2"}
	}
	for _, flag := range EffectiveFlags(o.Flags) {
		switch name, list, _ := strings.Cut(flag, "="); {
		case name == resolverFlag && o.Offline: // its rules could let a name out
		case name == resolverFlag || name == "--disable-features" || name == "--enable-features":
			lists[name] = append(lists[name], list)
		default:
			flags = append(flags, flag)
		}
	}
	for name, list := range lists {
		flags = append(flags, name+"="+strings.Join(list, ","))
	}
	return flags
}

// EffectiveFlags leaves out the flags that are Footlight's to decide. Configs carry them for their own
// runner's sake, and they change no result.
func EffectiveFlags(flags []string) []string {
	own := []string{
		"--headless", "--remote-debugging-port", "--remote-debugging-address", "--remote-debugging-pipe", "--user-data-dir",
		"--no-sandbox", "--disable-setuid-sandbox", "--disable-dev-shm-usage", "--disable-extensions", "--disable-gpu",
	}
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return slices.Contains(own, name)
	})
}

func (o Options) resolverRules() string {
	rules := "MAP *." + o.LoopbackDomain + " 127.0.0.1"
	if o.Offline {
		// Chromium checks exclusions before any MAP, so the other names under localhost are mapped instead.
		rules += ", MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.?, EXCLUDE ::1"
	}
	return rules
}
