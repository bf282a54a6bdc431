package browser

import (
	"encoding/json"
	"fmt"
	"maps"
)

// preferences returns a profile's user.js. Firefox adds its own for automation, but only once it has started.
func (o Options) preferences(dir string) []byte {
	all := object{
		// Pages have all their time, and may open windows, which must not hide them.
		"dom.max_script_run_time": 0, "dom.ipc.reportProcessHangs": false, "dom.disable_open_during_load": false,
		"dom.min_background_timeout_value": 0, "dom.min_background_timeout_value_without_budget_throttling": 0,
		"dom.timeout.enable_budget_timer_throttling": false, "browser.link.open_newwindow": 2,
		"privacy.reduceTimerPrecision": false,
		// A stack goes on past an await, as in Chromium.
		"javascript.options.asyncstack_capture_debuggee_only": false,
		// Input reaches only the frames in its tab's process. So a tab has one process, and no other tab shares it.
		"fission.webContentIsolationStrategy": 0, "dom.ipc.processCount": 256, "dom.ipc.processPrelaunch.fission.number": 1,
		// A page that has been left is gone, and the process of one that hangs is soon ended.
		"browser.sessionhistory.max_total_viewers": 0, "dom.ipc.tabs.shutdownTimeoutSecs": 1,
		// Pages find the same on every machine: a light scheme, motion, and scroll bars that take no room.
		"layout.css.prefers-color-scheme.content-override": 1, "ui.prefersReducedMotion": 0, "ui.useOverlayScrollbars": 1,
		"browser.display.document_color_use": 1, "general.smoothScroll": false, "media.volume_scale": "0.0",
		// Nothing reaches the user's own files or programs.
		"browser.download.folderList": 2, "browser.download.dir": dir, "browser.download.alwaysOpenPanel": false,
		"network.protocol-handler.external-default": false, "network.protocol-handler.external.mailto": false,
		"network.dns.ipv4OnlyDomains": o.LoopbackDomain,
		// No first-run pages, and nothing loaded ahead for a person.
		"browser.startup.page": 0, "browser.startup.homepage_override.mstone": "ignore", "browser.aboutwelcome.enabled": false,
		"browser.preonboarding.enabled": false, "termsofuse.bypassNotification": true, "browser.shell.checkDefaultBrowser": false,
		"browser.newtabpage.enabled": false, "browser.newtab.preload": false, "places.history.enabled": false,
		"browser.cache.disk.enable": false, "toolkit.cosmeticAnimations.enabled": false,
	}
	maps.Copy(all, contactNobody())
	if !o.Headed {
		// Tests have a mouse even if the machine has none, so styles under (hover: hover) and (pointer: fine) apply.
		const fineAndHovering = 6
		all["ui.primaryPointerCapabilities"], all["ui.allPointerCapabilities"] = fineAndHovering, fineAndHovering
	}
	if o.Offline {
		// All but loopback goes to a proxy, whose name is never looked up.
		maps.Copy(all, object{
			"network.dns.disabled": true, "network.proxy.type": 1, "network.proxy.failover_direct": false, "network.proxy.allow_bypass": false,
			"network.proxy.socks": "offline.invalid", "network.proxy.socks_port": 1080,
			"media.peerconnection.ice.proxy_only": true, "network.webtransport.enabled": false,
		})
	}
	var text []byte
	for name, value := range all {
		encoded, _ := json.Marshal(value) // strings, numbers and booleans always encode
		text = fmt.Appendf(text, "user_pref(%q, %s);\n", name, encoded)
	}
	return text
}

// contactNobody switches off the browser's own use of the network.
func contactNobody() object {
	preferences := object{
		"app.update.disabledForTesting": true, "services.settings.server": "data:,#remote-settings-dummy/v1",
		"network.trr.mode": 5, "doh-rollout.disable-heuristics": true, "security.OCSP.enabled": 0,
		"telemetry.fog.test.localhost_port": -1, "network.http.speculative-parallel-limit": 0, "network.dns.disablePrefetch": true,
	}
	for _, address := range []string{
		"app.normandy.api_url", "toolkit.telemetry.server", "browser.region.network.url", "geo.provider.network.url",
		"media.gmp-manager.url", "captivedetect.canonicalURL", "dom.push.serverURL", "extensions.systemAddon.update.url",
		"browser.safebrowsing.provider.mozilla.updateURL", "browser.safebrowsing.provider.google4.updateURL",
		"browser.safebrowsing.provider.google5.updateURL",
	} {
		preferences[address] = ""
	}
	for _, feature := range []string{
		"app.update.auto", "app.update.enabled", "browser.search.update", "extensions.update.enabled",
		"extensions.systemAddon.update.enabled", "extensions.getAddons.cache.enabled", "extensions.blocklist.enabled",
		"app.normandy.enabled", "app.shield.optoutstudies.enabled", "nimbus.rollouts.enabled", "messaging-system.rsexperimentloader.enabled",
		"datareporting.healthreport.uploadEnabled", "datareporting.policy.dataSubmissionEnabled", "datareporting.usage.uploadEnabled",
		"toolkit.telemetry.enabled", "toolkit.telemetry.unified", "toolkit.telemetry.shutdownPingSender.enabled", "browser.tabs.crashReporting.sendReport",
		"network.captive-portal-service.enabled", "network.connectivity-service.enabled", "dom.push.connection.enabled",
		"browser.safebrowsing.malware.enabled", "browser.safebrowsing.phishing.enabled", "browser.safebrowsing.blockedURIs.enabled",
		"browser.safebrowsing.downloads.enabled", "browser.safebrowsing.downloads.remote.enabled",
		"media.gmp-manager.updateEnabled", "media.gmp-provider.enabled", "media.gmp-gmpopenh264.enabled", "media.gmp-widevinecdm.enabled",
		"browser.region.update.enabled", "browser.topsites.contile.enabled", "browser.discovery.enabled", "browser.translations.enable",
		"browser.ml.enable", "identity.fxaccounts.enabled", "browser.newtabpage.activity-stream.testing.shouldInitializeFeeds",
	} {
		preferences[feature] = false
	}
	return preferences
}
