package script

import (
	"cmp"
	"net/http"

	"footlight/discovery/project"
	"footlight/executor"
)

// Publish serves a project's files as its test pages get them.
func (t *Toolchain) Publish(job executor.Job) (http.Handler, func(file string) (string, bool)) {
	settings := *job.Project
	settings.Page = cmp.Or(settings.Page, &project.Page{Mounts: []project.Mount{{URL: "/", Path: settings.Dir}}})
	s := t.newSite(settings, false)
	return server{program: &program{site: s, files: pageFilesOf(s.page), offline: job.Offline}}, func(file string) (string, bool) {
		return s.urlOf(file), s.mayServe(file)
	}
}

// pageFilesOf stands for what any of a project's tests loads, which decides whether its workers are bundled.
func pageFilesOf(page *project.Page) []project.File {
	return append([]project.File{{Loading: page.Tests}}, page.Files...)
}
