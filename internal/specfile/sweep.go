package specfile

import (
	"strings"

	"github.com/nashlab/nashlab/internal/parse"
	"github.com/nashlab/nashlab/internal/text"
)

// MaxJobs is the most jobs that one experiment may have.
const MaxJobs = 1_000_000

// Entry is one game or one learner, with every sweep expanded.
type Entry struct {
	Text       string // as on the command line: "ecard:citizens=2,loss=5"
	Line       int
	Iterations int64 // a learner's own, or 0
}

// entries reads the games or the learners; kind is the key that names one in a mapping.
func entries(n *node, kind string) ([]Entry, error) {
	items := n.items
	if n.kind != list {
		items = []*node{n}
	}
	if len(items) == 0 {
		return nil, n.errorf("the list of %ss is empty", kind)
	}
	var all []Entry
	for i, item := range items {
		switch {
		case item.kind == scalar && i > 0 && continues(items[i-1], item):
			all[len(all)-1].Text += "," + item.text
		case n.kind == scalar && kind == "learner" && strings.Contains(n.text, ",") && !strings.Contains(n.text, "="):
			return nil, n.errorf("several learners go in brackets, as in [cfr, cfr+]")
		case item.kind == scalar && item.text != "":
			all = append(all, Entry{Text: item.text, Line: item.line})
		case item.kind == mapping:
			swept, err := sweep(item, kind, MaxJobs-len(all))
			if err != nil {
				return nil, err
			}
			all = append(all, swept...)
		default:
			return nil, item.errorf("a %s is a name, or a mapping like {%s: NAME, key: value}", kind, kind)
		}
	}
	return all, nil
}

// continues reports whether YAML has cut [ecard:citizens=2,loss=3] in two at the comma.
func continues(before, item *node) bool {
	return before.kind == scalar && before.line == item.line && strings.Contains(before.text, "=") &&
		strings.Contains(item.text, "=") && !strings.Contains(item.text, ":")
}

var sweepExamples = map[string]string{"game": "{game: ecard, citizens: 3}", "learner": "{learner: dcfr, alpha: 2}"}

// sweep returns every combination of a mapping's values, the last key changing fastest.
func sweep(n *node, kind string, most int) ([]Entry, error) {
	keys, values := make([]string, len(n.keys)), make([][]string, len(n.keys))
	combinations := 1
	for k, key := range n.keys {
		var err error
		if keys[k] = key.text; n.items[k].kind == mapping {
			return nil, key.errorf("parameters go beside the name, as in %s", sweepExamples[kind])
		}
		if values[k], err = scalars(key, n.items[k]); err != nil {
			return nil, err
		}
		if combinations *= len(values[k]); combinations > most {
			return nil, n.errorf("this sweep passes the limit of %s jobs", text.Count(MaxJobs))
		}
	}
	name := parse.Find(kind, keys)
	if name < 0 {
		return nil, n.errorf("this entry has no %q key; write it like {%s: NAME, key: value}", kind, kind)
	}
	var swept []Entry
	for _, base := range values[name] {
		swept = append(swept, Entry{Text: base, Line: n.line})
	}
	for k, key := range keys {
		if k == name {
			continue
		}
		longer := make([]Entry, 0, len(swept)*len(values[k]))
		for _, entry := range swept {
			for _, value := range values[k] {
				next, err := entry.with(key, value, kind)
				if err != nil {
					return nil, n.keys[k].errorf("%s: %w", key, err)
				}
				longer = append(longer, next)
			}
		}
		swept = longer
	}
	return swept, nil
}

func (e Entry) with(key, value, kind string) (_ Entry, err error) {
	switch {
	case kind == "learner" && strings.EqualFold(key, "iterations"):
		e.Iterations, err = positive(value)
	case strings.Contains(e.Text, "="):
		e.Text += "," + key + "=" + value
	default:
		e.Text += ":" + key + "=" + value
	}
	return e, err
}

// scalars returns one value, or those of a list.
func scalars(key, n *node) ([]string, error) {
	items := n.items
	if n.kind != list {
		items = []*node{n}
	}
	var values []string
	for _, item := range items {
		if item.kind != scalar || item.text == "" {
			return nil, key.errorf("%s needs a value or a list of values, after a colon and a space", parse.Quote(key.text))
		}
		values = append(values, item.text)
	}
	if len(values) == 0 {
		return nil, key.errorf("the list for %s is empty", parse.Quote(key.text))
	}
	return values, nil
}
