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
			if n.Op == syntax.STAR && isSequence(n.X) {
				n.Y = through(checkRepeat, n.OpPos, n.Y)
			} else if n.Op == syntax.STAR && isSequence(n.Y) {
				n.X = through(checkRepeat, n.OpPos, n.X)
			}
		}
		return true
	})
}

func through(builtin string, at syntax.Position, x syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: &syntax.Ident{NamePos: at, Name: builtin}, Lparen: at, Args: []syntax.Expr{x}, Rparen: at}
}

func isSequence(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.ParenExpr:
		return isSequence(x.X)
	case *syntax.Literal:
		return x.Token == syntax.STRING
	case *syntax.ListExpr, *syntax.TupleExpr:
		return true
	}
	return false
}
