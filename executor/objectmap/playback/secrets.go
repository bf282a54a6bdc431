package playback

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"footlight/executor/objectmap"
)

// A text that ends in the beginning of a secret may have been cut short there, if both are at least this long.
const (
	leastCut   = 40
	leastStump = 4
)

// secrets are the texts that tests have had typed without knowing them. It is safe for concurrent use.
type secrets struct {
	mu sync.Mutex
	// spellings has the longest first, since one may hold another.
	spellings []spelling
}

type spelling struct{ text, standIn string }

// reveal gives a secret's text, and has it hidden from then on, as a page or an address may spell it.
func (s *secrets) reveal(name string) (string, error) {
	variable := objectmap.SecretVariable(name)
	text := os.Getenv(variable)
	if text == "" {
		return "", fmt.Errorf("the secret %q has no text: set the environment variable %s", name, variable)
	}
	quoted, inQuery := strconv.Quote(text), url.QueryEscape(text)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, form := range []string{
		text, strings.Join(strings.Fields(text), " "), quoted[1 : len(quoted)-1], url.PathEscape(text), inQuery,
		// As a form sends it, and as encodeURIComponent does.
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(inQuery),
		strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(inQuery),
	} {
		if next := (spelling{form, "[secret " + name + "]"}); form != "" && !slices.Contains(s.spellings, next) {
			s.spellings = append(s.spellings, next)
		}
	}
	slices.SortStableFunc(s.spellings, func(a, b spelling) int { return len(b.text) - len(a.text) })
	return text, nil
}

func (s *secrets) known() []spelling {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.spellings)
}

func (s *secrets) hide(text string) string {
	var pairs []string
	for _, secret := range s.known() {
		// A text may come this way twice, and a stand-in may hold a short secret.
		pairs = append(pairs, secret.standIn, secret.standIn, secret.text, secret.standIn)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// hideStump hides a secret that a property's text was cut short in.
func (s *secrets) hideStump(text string) string {
	if len(text) < leastCut {
		return text
	}
	for _, secret := range s.known() {
		for length := len(secret.text) - 1; length >= leastStump; length-- {
			if rest, ok := strings.CutSuffix(text, secret.text[:length]); ok {
				return rest + secret.standIn
			}
		}
	}
	return text
}

// cleaned gives properties with no secret in them, nor the page's origin.
func cleaned[T any](s *session, value T) T {
	var clean T
	texts, _ := mapTexts(value, func(text string) string { return s.secrets.hideStump(s.printable(text)) })
	_ = json.Unmarshal(texts, &clean) // properties always encode, and only their texts have changed
	return clean
}

// mapTexts gives a value's JSON, with each text in it changed.
func mapTexts(value any, change func(string) string) (json.RawMessage, error) {
	var walk func(value any) any
	walk = func(value any) any {
		switch v := value.(type) {
		case string:
			return change(v)
		case []any:
			for i := range v {
				v[i] = walk(v[i])
			}
		case map[string]any:
			for key := range v {
				v[key] = walk(v[key])
			}
		}
		return value
	}
	var plain any
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &plain)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(walk(plain))
}
