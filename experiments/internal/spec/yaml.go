package spec

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nashlab/nashlab/internal/fault"
)

// A node is a scalar, a list or a mapping. Scalars keep their spelling, so that
// 1e4, 010 and "no" mean in a spec what they mean on the command line.
type node struct {
	kind  kind
	line  int
	text  string
	keys  []*node // of a mapping
	items []*node // of a list, or the values of a mapping
}

type kind int

const (
	empty kind = iota
	scalar
	list
	mapping
)

// asList returns the items of a list, and any other node as a list of one.
func (n *node) asList() []*node {
	if n.kind == list {
		return n.items
	}
	return []*node{n}
}

// A lineError is a mistake that names its line.
type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }

func (e *lineError) Unwrap() error { return e.err }

func (n *node) errorf(format string, args ...any) error {
	return fault.Input(&lineError{n.line, fmt.Errorf(format, args...)})
}

// parseYAML returns the one document in a text that [decode] gave.
func parseYAML(source []byte) (root *node, err error) {
	defer func() {
		if recover() != nil { // the parser does panic on some malformed text
			root = nil
			err = fault.Inputf("this is not YAML")
		}
	}()
	file, err := parser.ParseBytes(source, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return nil, fault.Inputf("line %d: bad YAML: %s", syntax.GetToken().Position.Line, syntax.GetMessage())
	} else if err != nil {
		return nil, fault.Inputf("bad YAML: %w", err)
	}
	root = &node{line: 1}
	for _, document := range file.Docs {
		if _, directive := document.Body.(*ast.DirectiveNode); directive || document.Body == nil {
			continue
		}
		n, err := anchors{}.convert(document.Body)
		switch {
		case err != nil:
			return nil, err
		case n.kind != empty && root.kind != empty:
			return nil, n.errorf("a second document starts here; a spec is one document")
		case n.kind != empty:
			root = n
		}
	}
	return root, nil
}

// maxNesting limits the depth of brackets, in which the parser's time is quadratic.
const maxNesting = 100

// decode returns UTF-8 with plain line ends, from UTF-8 or from UTF-16 with a byte-order mark.
func decode(data []byte) ([]byte, error) {
	source, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.IndexByte(source, 0) >= 0 {
		return nil, fault.Inputf("this is not UTF-8 text; save it as UTF-8")
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(source))
	var number, depth int
	for line := range strings.Lines(text) {
		number++
		code, _, _ := strings.Cut(" "+line, " #") // a comment may be in any encoding
		if !utf8.ValidString(code) {
			return nil, fault.Inputf("line %d is not UTF-8 text; save the file as UTF-8", number)
		}
		for _, c := range code {
			if c == '[' || c == '{' {
				depth++
			} else if (c == ']' || c == '}') && depth > 0 {
				depth--
			}
			if depth > maxNesting {
				return nil, fault.Inputf("line %d: more than %d brackets are open", number, maxNesting)
			}
		}
	}
	// Text copied from a web page is indented with no-break spaces.
	return []byte(strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\u00a0", " ")), nil
}

// anchors holds the nodes that aliases may name. An alias shares its node, so it costs no memory.
type anchors map[string]*node

func (a anchors) convert(from ast.Node) (*node, error) {
	n := &node{line: from.GetToken().Position.Line}
	switch from := from.(type) {
	case *ast.NullNode:
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode,
		*ast.InfinityNode, *ast.NanNode, *ast.MergeKeyNode:
		n.kind = scalar
		n.text = strings.TrimSpace(from.GetToken().Value)
	case *ast.LiteralNode:
		n.kind = scalar
		n.text = strings.TrimSpace(from.Value.Value)
	case *ast.TagNode:
		return a.convert(from.Value)
	case *ast.AnchorNode:
		value, err := a.convert(from.Value)
		a[from.Name.GetToken().Value] = value
		return value, err
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		if a[name] == nil {
			return nil, n.errorf("no anchor &%s comes before *%s", name, name)
		}
		return a[name], nil
	case *ast.SequenceNode:
		n.kind = list
		for _, value := range from.Values {
			item, err := a.convert(value)
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, item)
		}
	case *ast.MappingValueNode:
		return a.convertPairs(n, from)
	case *ast.MappingNode:
		return a.convertPairs(n, from.Values...)
	default:
		return nil, n.errorf("a spec has no use for a YAML %s", strings.ToLower(from.Type().String()))
	}
	return n, nil
}

func (a anchors) convertPairs(n *node, pairs ...*ast.MappingValueNode) (*node, error) {
	n.kind = mapping
	var merged []*node // by YAML's <<; the mapping's own keys come first, and then those of each of these in turn
	for _, pair := range pairs {
		key, err := a.convert(pair.Key)
		if err != nil {
			return nil, err
		}
		value, err := a.convert(pair.Value)
		if err != nil {
			return nil, err
		}
		if value.kind == empty {
			value = &node{line: key.line}
		}
		if key.text == "<<" {
			merged = append(merged, value.asList()...)
			continue
		}
		n.keys = append(n.keys, key)
		n.items = append(n.items, value)
	}
	return n, n.merge(merged)
}

// merge adds to a mapping the keys of others that it does not have yet.
func (n *node) merge(others []*node) error {
	has := map[string]bool{}
	for _, key := range n.keys {
		has[key.text] = true
	}
	for _, other := range others {
		if other.kind != mapping {
			return other.errorf("<< takes a mapping or a list of mappings, as in <<: *a or <<: [*a, *b]")
		}
		for k, key := range other.keys {
			if !has[key.text] {
				has[key.text] = true
				n.keys = append(n.keys, key)
				n.items = append(n.items, other.items[k])
			}
		}
	}
	return nil
}
