package recorder

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"footlight/executor/browser"
	"footlight/executor/objectmap/view"
)

// session is one recording, from the messages of its tab.
type session struct {
	frames   frames
	catalog  *catalog
	steps    steps
	secrets  secrets
	history  history
	toolbar  toolbar
	viewport size
	// origin is that of the project's own pages, which is another at each run.
	origin string
	notify func(string)
	// last has the object of each document's last step.
	last map[*browser.Frame]*object
}

// follow takes messages until the user stops, or the tab has closed and all that it posted is read.
func (s *session) follow(ctx context.Context) {
	for {
		post, err := s.frames.tab.Next(ctx)
		if err != nil {
			return
		}
		var m message
		if err := json.Unmarshal([]byte(post.Payload), &m); err != nil {
			s.notify(fmt.Sprintf("a step was not recorded: %v", err))
		} else if m.Kind == "stop" {
			return
		} else if post.Frame != nil {
			s.handle(ctx, post.Frame, m)
		}
	}
}

func (s *session) handle(ctx context.Context, frame *browser.Frame, m message) {
	switch m.Kind {
	case "act":
		if err := s.act(ctx, frame, m); err != nil {
			s.notify(fmt.Sprintf("a %s was not recorded: %v", m.Method, err))
		}
	case "point":
		if m.Still != nil {
			s.name(ctx, browser.Element{Frame: frame, Handle: m.Handle}, *m.Still)
		}
	case "retract":
		s.steps.retractClick()
	case "leave":
		s.history.leaving = true
	case "arrive":
		s.arrive(m.arrival)
	case "ready":
		s.show(ctx, frame)
	case "size":
		if len(s.steps.list) == 0 {
			s.viewport = m.size
		}
	case "move":
		s.toolbar.Place = m.Place
	case "verify":
		s.toolbar.Verifying = m.Verifying
		s.show(ctx, s.frames.living(ctx)...)
	}
}

func (s *session) show(ctx context.Context, in ...*browser.Frame) {
	for _, frame := range in {
		_ = s.frames.call(ctx, frame, "show", s.toolbar, nil) // a document that has gone shows nothing
	}
}

// name labels the element under the pointer, if it can.
func (s *session) name(ctx context.Context, element browser.Element, still view.Still) {
	survey, err := s.frames.survey(ctx, element, still, false)
	if err != nil {
		return
	}
	if found, err := s.catalog.identify(survey.IndexOf(element), survey.Page); err == nil {
		_ = s.frames.call(ctx, element.Frame, "name", map[string]any{"handle": element.Handle, "name": found.name}, nil)
	}
}

func (s *session) act(ctx context.Context, frame *browser.Frame, m message) error {
	step := Step{method: m.Method, args: slices.Concat(quoteAll(m.Texts), m.Options.arguments())}
	if m.Still != nil {
		if err := s.identify(ctx, frame, m, &step); err != nil {
			delete(s.last, frame)
			return err
		}
		s.last[frame] = step.object
	} else if m.Handle != 0 || m.Method != press {
		if step.object = s.last[frame]; step.object == nil {
			return errUnseen
		}
	}
	if m.Secret != "" {
		step.args = []string{"ui.secret(" + quote(s.secrets.variable(m.Secret, step.object, browser.Element{Frame: frame, Handle: m.Handle})) + ")"}
	}
	if m.Method == upload {
		s.notify("a page is not told where a file is: put " + strings.Join(step.args, ", ") + " beside the test, or correct the path")
	}
	s.steps.add(step, m.Still == nil)
	return nil
}

// identify gives a step its objects.
func (s *session) identify(ctx context.Context, frame *browser.Frame, m message, step *Step) error {
	survey, err := s.frames.survey(ctx, browser.Element{Frame: frame, Handle: m.Handle}, *m.Still, true)
	if err != nil {
		return err
	}
	keep := func(handle int) (*object, error) {
		return s.keep(survey, browser.Element{Frame: frame, Handle: handle})
	}
	if step.object, err = keep(m.Handle); err == nil && m.Target != 0 {
		step.other, err = keep(m.Target)
	}
	return err
}

func (s *session) keep(survey *view.Survey, element browser.Element) (*object, error) {
	index := survey.IndexOf(element)
	if index < 0 {
		return nil, errUnseen
	}
	found, err := s.catalog.identify(index, survey.Page)
	if err != nil || slices.Contains(s.catalog.objects, found) {
		return found, err
	}
	s.catalog.objects = append(s.catalog.objects, found)
	if !s.catalog.finds(found, index, survey.Page) {
		s.notify(fmt.Sprintf("%s cannot be told from its look-alikes, so its step will fail: give the control a label or a test id", quote(found.name)))
	}
	return found, nil
}

func (s *session) arrive(a arrival) {
	if !strings.HasPrefix(a.URL, "http") {
		return
	}
	step := Step{method: s.history.arrive(a)}
	if step.method == "goto" {
		step.args = []string{quote(strings.TrimPrefix(withoutLogin(a.URL), s.origin))}
	}
	if step.method != "" {
		s.steps.add(step, false)
	}
}
