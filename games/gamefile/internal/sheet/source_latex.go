package sheet

import (
	"iter"
	"regexp"
	"strconv"
	"strings"
)

var (
	latexRow         = regexp.MustCompile(`(?m)&.*\\\\([\s\\\[]|$)`)
	latexComment     = regexp.MustCompile(`(?m)(^|[^\\])%.*$`)
	latexEnvironment = regexp.MustCompile(`(?s)\\begin\{(?:(?:tabular|array|game)\*?(?:\[\w\])?\}(?:\[\w\])?(?:` +
		latexArgument + `|\[[^\]]*\])*|\w*matrix\})(.*?)\\end\{(?:tabular|array|game|\w*matrix)`)
	latexRowEnd = regexp.MustCompile(`\\\\(\[[\d.]+\w\w\])?`)
	latexSpan   = regexp.MustCompile(`\\multicolumn\{(\d\d?)\}`)

	// latexArithmetic matches a sign or a factor before a matrix, or a power such as ^T after it.
	latexArithmetic = regexp.MustCompile(`(=\s*(-|-?[\d.]+)|\\[dt]?frac[{}\d]+|\\cdot)\s*(\\left.)?\s*` +
		`\\begin\{(array|\w*matrix)|\\end\{(array|\w*matrix)\}\s*(\\right.)?\s*\^`)
)

// latexArgument matches an argument in braces, which may hold others.
const latexArgument = `\{(?:[^{}]|\{[^{}]*\})*\}`

// latexMarkup is applied in order. Any other command stays, so that 2\pi is never taken for 2.
var latexMarkup = []struct {
	pattern *regexp.Regexp
	plain   string
}{
	{regexp.MustCompile(`\\(hline|toprule|midrule|bottomrule)\b|\\(cline|cmidrule(\(\w+\))?|hhline)` + latexArgument), ""},
	{regexp.MustCompile(`\\multi(column|row)\{-?\d+\}(\*|` + latexArgument + `)|\\(cell|text)?color\{[^{}]*\}`), ""},
	{regexp.MustCompile(`\\[dt]?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))`), " $1$2/$3$4"},
	{regexp.MustCompile(`\\(?:diagbox|backslashbox)\{([^{}]*)\}\{([^{}]*)\}`), "$1 / $2"},
	{regexp.MustCompile(`\s*\\(backslash|textbackslash)\b\s*`), " / "},
	{regexp.MustCompile(`\\(text(bf|it|rm|sc)?|math(bf|it|rm)|emph|underline|overline|boxed|bf|left|right)\b|\\[()!]`), ""},
	{regexp.MustCompile(`\^\{?(\*|\\ast|\\star)\}?`), "*"},
	{regexp.MustCompile(`\{,\}(\d\d?\b|\d{4})`), ".$1"},
	{regexp.MustCompile(`\\?\$|[{}]`), ""},
	{regexp.MustCompile(`(\\[,;: ]|\\quad\b|~|\s)+`), " "},
	{regexp.MustCompile(`\\([%&_#])`), "$1"},
}

// latexRows is the source for rows of cells between & that end in \\, alone or in environments such as tabular.
func latexRows(text string, options Options) iter.Seq2[grid, error] {
	if !strings.Contains(text, `\\`) || !latexRow.MatchString(text) {
		return noGrids
	}
	cells := strings.Count(text, "&") + 100*strings.Count(text, `\multicolumn`)
	if err := options.Fits(float64(cellBytes*cells + rowBytes*strings.Count(text, `\\`))); err != nil {
		return oneGrid(grid{}, err)
	}
	text = latexComment.ReplaceAllString(text, "$1")
	if err := checkNoArithmetic(text, latexArithmetic); err != nil {
		return oneGrid(grid{}, err)
	}
	environments := latexEnvironment.FindAllStringSubmatchIndex(text, -1)
	g := grid{separator: ','}
	if environments == nil { // then a line also ends a row, so that titles and notes stay out of the cells
		for i, line := range strings.Split(text, "\n") {
			if !strings.HasPrefix(line, "```") {
				g.rows = append(g.rows, splitLaTeX(line, i+1)...)
			}
		}
	}
	line, end := 1, 0
	for _, at := range environments {
		line += strings.Count(text[end:at[2]], "\n")
		body := text[at[2]:at[3]]
		g.add(part{heading: lastLine(text[end:at[0]]), rows: splitLaTeX(body, line)})
		line += strings.Count(body, "\n")
		end = at[3]
	}
	return oneGrid(g, nil)
}

// splitLaTeX cuts the body of a table, which starts on the given line, into rows.
func splitLaTeX(body string, line int) (rows []Row) {
	for _, source := range latexRowEnd.Split(body, -1) {
		row := Row{Line: line + strings.Count(strings.TrimRight(source, " \n"), "\n")}
		line += strings.Count(source, "\n")
		const ampersand = "\x00" // a text has no NUL
		for cell := range strings.SplitSeq(strings.ReplaceAll(source, `\&`, ampersand), "&") {
			row.Cells = append(row.Cells, plainLaTeX(strings.ReplaceAll(cell, ampersand, `\&`)))
			if match := latexSpan.FindStringSubmatch(cell); match != nil {
				columns, _ := strconv.Atoi(match[1])
				row.Cells = append(row.Cells, make([]string, max(columns-1, 0))...)
			}
		}
		row.Cells = trimBlanks(row.Cells)
		if len(row.Cells) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func plainLaTeX(cell string) string {
	if strings.ContainsAny(cell, "\\${}^~\n") {
		for _, markup := range latexMarkup {
			cell = markup.pattern.ReplaceAllString(cell, markup.plain)
		}
	}
	return strings.TrimSpace(cell)
}
