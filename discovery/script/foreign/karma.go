package foreign

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"footlight/discovery/project"
)

// karmaSettings are what evaluator/karma.ts gives.
type karmaSettings struct {
	BasePath, URLRoot, Hostname, Protocol string
	Port                                  any
	Frameworks, Exclude, Browsers         many[string]
	Files                                 []karmaPattern
	Preprocessors                         []struct {
		Pattern string
		Names   []string
	}
	Launchers map[string]struct {
		Base  string
		Flags many[string]
	}
	Proxies           map[string]any
	CustomHeaders     []struct{ Match, Name, Value any }
	Client            map[string]any
	CustomContextFile string

	CustomClientContextFile, Middleware, BeforeMiddleware, UpstreamProxy, ProxyReq, ProxyRes, FailOnSkippedTests, KarmaTypescriptConfig any

	// Refused are the frameworks whose plug-ins need more of Karma than its config. Listeners wait for its events.
	Refused, Listeners []string

	HTML2JS      fixtureOptions `json:"html2JsPreprocessor"`
	JSONFixtures fixtureOptions `json:"jsonFixturesPreprocessor"`
	Webpack      *webpackSettings
	Browserify   *browserifySettings
	Esbuild      *esbuildSettings
	Babel        *babelSettings
	Rollup       *struct {
		Globals  map[string]any
		External many[any]
		Plugins  []rollupPlugin
	}
}

const angularBuilder = "@angular-devkit/build-angular"

// replacedFrameworks are the entries of Karma's `frameworks` whose plug-ins are not run: Footlight
// does their work, or they choose browsers.
func replacedFrameworks() []string {
	return []string{
		string(project.Mocha), string(project.Jasmine), string(project.QUnit), angularBuilder,
		"webpack", "browserify", "karma-typescript", "source-map-support", "detectBrowsers", "parallel",
	}
}

func (k *karmaSettings) suites(r *reading) []Suite {
	if slices.Contains(k.Frameworks, angularBuilder) {
		r.refuse("Angular's builder (%s)", angularBuilder)
	}
	for _, name := range k.Refused {
		r.refuse("the Karma plug-in %q, which does more than add files", name)
	}
	for _, name := range k.Listeners {
		r.notice("the plug-in %q waits for Karma's events, and gets none", name)
	}
	r.ignore(map[string]any{
		"middleware": k.Middleware, "beforeMiddleware": k.BeforeMiddleware, "upstreamProxy": k.UpstreamProxy,
		"proxyReq": k.ProxyReq, "proxyRes": k.ProxyRes, "customClientContextFile": k.CustomClientContextFile,
		"failOnSkippedTests": k.FailOnSkippedTests, "client.shardIndex": k.Client["shardIndex"],
		"karmaTypescriptConfig": k.KarmaTypescriptConfig != nil,
		"protocol":              strings.HasPrefix(k.Protocol, "https"), "hostname": k.Hostname != "localhost",
	})

	page := &project.Page{Shared: true, Path: k.root() + "context.html", Proxies: k.proxies(r), Karma: json.RawMessage(toJSON(k.Client))}
	page.Framework, page.FrameworkJudgesRejections = k.framework(r), true
	page.Before, page.After = k.context(r)
	suite := k.addFiles(r, page)
	page.Headers = k.headers(r, page)
	k.addBundling(r, &page.Bundling)
	page.Bundling.MissingAreGlobals = k.Rollup != nil
	suite.BrowserFlags = k.flags()
	return []Suite{suite}
}

// root is the URL path under which Karma serves everything.
func (k *karmaSettings) root() string {
	return strings.TrimSuffix(path.Join("/", k.URLRoot), "/") + "/"
}

func (k *karmaSettings) clientOptions(name project.FrameworkName) map[string]any {
	options := map[string]any{}
	given, _ := k.Client[string(name)].(map[string]any)
	maps.Copy(options, given)
	return options
}

func (k *karmaSettings) framework(r *reading) project.Framework {
	named := slices.DeleteFunc([]project.FrameworkName{project.Mocha, project.Jasmine, project.QUnit}, func(name project.FrameworkName) bool {
		return !slices.Contains(k.Frameworks, string(name))
	})
	if len(named) != 1 {
		r.fail("`frameworks` must have exactly one of mocha, jasmine and qunit, and it is %q", []string(k.Frameworks))
		return project.Framework{}
	}
	name := named[0]
	options := k.clientOptions(name)
	switch name {
	case project.Mocha:
		r.ignore(map[string]any{"client.mocha.opts": options["opts"]})
		// These are for the adapter.
		for _, key := range []string{"opts", "require", "reporter", "expose"} {
			delete(options, key)
		}
		if grep, ok := k.grep(); ok {
			options["grep"] = grep
		}
	case project.Jasmine:
		if grep, ok := k.grep(); ok {
			r.notice("--grep in client.args is ignored: use `footlight run -t %q`", grep)
		}
	case project.QUnit:
		delete(options, "showUI")
	}
	return r.framework(name, "karma-"+string(name), options)
}

// grep returns the filter that the adapters take from client.args.
func (k *karmaSettings) grep() (string, bool) {
	args, _ := k.Client["args"].([]any)
	for i, arg := range args {
		text, _ := arg.(string)
		if filter, ok := strings.CutPrefix(text, "--grep="); ok {
			return filter, true
		}
		if text == "--grep" && i+1 < len(args) {
			filter, ok := args[i+1].(string)
			return filter, ok
		}
	}
	return "", false
}

// karmaContext has the elements of Karma's own page that a test can tell.
const karmaContext = `<!DOCTYPE html><html><head><title></title><meta charset="utf-8">` +
	`<meta name="viewport" content="width=device-width, initial-scale=1, maximum-scale=1, user-scalable=no"></head><body>%SCRIPTS%</body></html>`

// karmaPlumbing matches the parts of a context page that connect it to Karma.
var karmaPlumbing = regexp.MustCompile(`<script[^>]*\ssrc=["']?\.?/?context\.js["']?[^>]*>\s*</script>|%(CLIENT_CONFIG|MAPPINGS|X_UA_COMPATIBLE)%|` +
	`(window\.)?__karma__\.(setupContext\(window\)|loaded\(\))`)

func (k *karmaSettings) context(r *reading) (before, after string) {
	text := karmaContext
	if k.CustomContextFile != "" {
		text = r.text(resolve(k.BasePath, k.CustomContextFile))
	}
	before, after, ok := strings.Cut(karmaPlumbing.ReplaceAllString(text, ""), "%SCRIPTS%")
	if !ok {
		r.fail("the customContextFile %s has no %%SCRIPTS%%, so it loads no test", k.CustomContextFile)
	}
	return before, after
}

func (k *karmaSettings) proxies(r *reading) []project.Proxy {
	var proxies []project.Proxy
	for _, from := range slices.Sorted(maps.Keys(k.Proxies)) {
		to, _ := k.Proxies[from].(string)
		if options, ok := k.Proxies[from].(map[string]any); ok {
			to, _ = options["target"].(string)
		}
		target, err := url.Parse(to)
		if err != nil || to == "" {
			r.fail("the proxy for %s has no URL to go to", from)
			continue
		}
		if target.Hostname() == k.Hostname && target.Port() == asText(k.Port) {
			to = cmp.Or(target.Path, "/") // Karma's own server
		}
		if strings.HasSuffix(from, "/") || strings.HasSuffix(to, "/") {
			from, to = strings.TrimSuffix(from, "/")+"/", strings.TrimSuffix(to, "/")+"/"
		}
		proxies = append(proxies, project.Proxy{From: from, To: to})
	}
	return proxies
}

// headers gives every response the headers that Karma gives the page.
func (k *karmaSettings) headers(r *reading, page *project.Page) (headers map[string]string) {
	for _, header := range k.CustomHeaders {
		name, value := asText(header.Name), asText(header.Value)
		source, _, ok := asRegexp(header.Match)
		if !ok {
			source = asText(header.Match)
		}
		match, err := regexp.Compile(source)
		if err != nil || !match.MatchString(page.Path) {
			r.notice("the custom header %s is for some files only, and is not sent", name)
			continue
		}
		put(&headers, name, value)
		if !match.MatchString("/") {
			r.notice("the custom header %s is sent with every file, not only with those that match %s", name, source)
		}
	}
	return headers
}

// flags are those of the first of the browsers that is a kind of Chromium.
func (k *karmaSettings) flags() []string {
	for _, name := range k.Browsers {
		var flags []string
		// A launcher's base may be another's name, or its own.
		for range len(k.Launchers) {
			if launcher, ok := k.Launchers[name]; ok {
				if name = launcher.Base; flags == nil {
					flags = launcher.Flags
				}
			}
		}
		if isChromium(name) {
			return browserFlags(flags)
		}
	}
	return nil
}

var isChromium = regexp.MustCompile(`(?i)^(chrom|edge)`).MatchString
