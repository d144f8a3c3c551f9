package script

import (
	"regexp"
	"strings"

	"go.starlark.net/syntax"
)

// Built-ins that only [adapt] can call, as no script can spell their names.
const (
	applyParams = "$params"
	checkRepeat = "$repeat"
	addMethods  = "$methods"
)

var importMath = regexp.MustCompile(`(?m)^import math[ \t]*(#.*)?$`)

// tidy removes what editors and habit add to a script, and keeps every line in its place.
func tidy(code string) string {
	code = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(code, "\ufeff"))
	return importMath.ReplaceAllString(code, "")
}

// adapt passes a few expressions through built-ins of ours, where the interpreter
// has no hook.
func adapt(file *syntax.File) {
	for _, statement := range file.Stmts {
		if assign, ok := statement.(*syntax.AssignStmt); ok && assign.Op == syntax.EQ {
			if name, ok := assign.LHS.(*syntax.Ident); ok && name.Name == "params" {
				assign.RHS = through(applyParams, assign.OpPos, assign.RHS)
			}
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.DotExpr:
			if n.Name.Name == "count" || n.Name.Name == "index" {
				n.X = through(addMethods, n.Dot, n.X)
			}
		case *syntax.BinaryExpr:
			if n.Op == syntax.STAR && !isSmall(n.X) && !isSmall(n.Y) {
				n.Y = through(checkRepeat, n.OpPos, n.Y)
			}
		case *syntax.AssignStmt:
			if n.Op == syntax.STAR_EQ {
				n.RHS = through(checkRepeat, n.OpPos, n.RHS)
			}
		}
		return true
	})
}

func through(builtin string, at syntax.Position, x syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: at, Name: builtin}, Lparen: at, Args: []syntax.Expr{x}, Rparen: at}
}

// isSmall reports whether x is a literal by which a list can safely be multiplied.
func isSmall(x syntax.Expr) bool {
	literal, ok := x.(*syntax.Literal)
	if !ok {
		return false
	}
	n, whole := literal.Value.(int64)
	return literal.Token == syntax.FLOAT || whole && n <= 2
}

// tooDeep returns a line on which the code is nested so deeply that compiling it
// could overflow the stack, or 0. The parser's own limit misses 1 + 1 + 1 + …
func tooDeep(file *syntax.File) (line int32) {
	const maxDepth = 10_000
	depth, last := 0, int32(1)
	syntax.Walk(file, func(node syntax.Node) bool {
		if operation, ok := node.(*syntax.BinaryExpr); ok {
			last = operation.OpPos.Line
		}
		if node == nil {
			depth--
		} else if depth++; depth > maxDepth && line == 0 {
			line = last
		}
		return line == 0
	})
	return line
}
