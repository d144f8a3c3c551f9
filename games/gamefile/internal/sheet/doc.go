// Package sheet reads payoff tables as spreadsheets save them and as people type them.
//
// A table passes through four stages:
//
//	text ──source──▶ grid ──layout──▶ block ──notation──▶ payoffs ──layout──▶ game
//
// Each choice is made for the whole table, never cell by cell. Where one reading is much the likelier, it is taken
// with a warning. Where two remain, the table is refused with an [ambiguityError] that names the option to choose by.
//
// To add a source of cells, write a [source] in a file source_*.go and list it in [sources].
// To add a layout, write a [layout] in a file of its name and list its finder in [layouts].
//
// # 1. From text to a grid of cells
//
// A source yields every grid that the text may plausibly be. All of them go through the later stages, and those that
// succeed must agree on the payoffs. If none succeeds, the next source is tried (source_text.go, split.go).
//
//   - [printedArrays]: nested brackets give rows, and each array is a [part] of the grid (source_arrays.go).
//   - [latexRows]: & and \\ give cells and rows, and each environment is a part (source_latex.go).
//   - [checkNoArithmetic]: in both, a matrix with a sign, a factor or a transpose is refused.
//   - [delimitedText]: CSV and its kin, by the next three rules.
//   - [Separators]: a first line sep=… names the separator. Otherwise each usual one in the text is a candidate.
//   - [bestSeparators]: the candidates under which most digits fall into payoffs are kept.
//   - [Split]: quotes and brackets keep a cell together. The fences and rules of Markdown are skipped.
//   - [quotedLines]: a file with each whole line in quotes is read again without them.
//   - [pastedPairs]: in a text that has no other reading, 6 , 0 is one cell among cells between spaces.
//
// A workbook is not text, and gives its one grid through [workbookGrid] (source_workbook.go).
//
// # 2. From a grid to a layout
//
// A layout says which cells are payoffs and which are labels. It looks at whether a cell can be a payoff at all
// ([isPayoff]), and leaves the choice of notation to the next stage. Options.Layout names one; otherwise the first
// that the grid shows evidence of is taken. All find their rows alike (rows.go):
//
//   - [reader.dropComments]: lines that start with "# " are comments, unless all rows of payoffs start so.
//   - [reader.skipDetails]: lines such as "Year, 2024" above a header or a blank row belong to the title.
//   - [reader.dropNotes]: text below the last payoffs is left out, unless it looks like an action without payoffs.
//
// An [outcomeList] has a line for each outcome (outcomes.go, outcomes_columns.go):
//
//   - [outcomeList.findColumns]: the headings tell payoffs from actions, or else the right half is payoffs.
//   - [outcomeList.dropDerived]: columns such as a price or a total are left out.
//   - [outcomeList.matchPayoffsToPlayers]: a heading that names a player outranks the order of the columns.
//   - [outcomeList.isEvident]: the header speaks of payoffs, or the lines are every combination of the actions.
//     Numbers without a header stay a matrix.
//   - [outcomeList.indexLines]: each combination must stand once.
//
// A [bimatrix] has a matrix for each player (bimatrix.go, bimatrix_cuts.go):
//
//   - [cuts]: the source's parts, a size line, headings or an empty column divide the grid. A blank row does not.
//   - [newBimatrix]: each part is read as a matrix. Headings that name the players outrank their order.
//   - [bimatrix.checkAlike]: both must have the same size and labels.
//   - [bimatrix.followCorners]: headings may use the names in a corner, and both corners must agree.
//
// Any other grid is a [matrix], with a row for each action of the first player and a column for each of the
// second's. Its rules run in this order.
//
// Rows (matrix_rows.go):
//
//   - [textHeader]: the header is the last row of two or more cells above the payoffs, unless that is a title.
//   - [matrix.chooseHeader]: of two rows of text, one may name groups of columns, give units, or be a broken row.
//   - [matrix.startsWithHeader]: a first row of numbers is the header if the options or its corner say so.
//
// Columns (matrix_columns.go):
//
//   - [matrix.dropIndex]: a column that only numbers the rows, left of their labels, is left out.
//   - [matrix.firstPayoffColumn]: a first column of numbers holds labels if the options or the header say so.
//   - [matrix.findColumns]: the rows' labels are the nearest text left of the payoffs.
//   - [matrix.dropRemarks]: words right of the payoffs are left out.
//
// Checks (matrix_checks.go):
//
//   - [matrix.checkLabels]: labels that are all like #REF! or NaN are failed payoffs.
//   - [matrix.warnOfOtherLayouts]: the rows may be two tables, or rising numbers may be labels.
//   - [matrix.fillCorner]: the cell in which a row and a column of summaries meet may be empty.
//   - [matrix.checkFull]: no other payoff, and no cell of the header, may be empty.
//
// # 3. From cells to numbers
//
// A [notation] says whether a cell holds one number or a pair, and which mark decimals have. One notation must fit
// every cell of the block (notation.go). How a single number may be spelled is in number.go.
//
//   - [block.fittingNotations]: of the four notations, those that fit every cell and the options are kept.
//   - [reader.preferPairs]: 3,1 is a pair in brackets, or in quotes between commas. Elsewhere it is ambiguous.
//   - [reader.chooseMark]: 1.500 is a decimal. So is 1,500 between semicolons; elsewhere it is ambiguous.
//   - [reader.checkDecimalCommas]: decimal commas among whole numbers may be pairs, one of which has lost a half.
//   - [reader.warnOfHiddenPairs]: single numbers may be pairs that are written as "3,3, 0,5" or as 3/3.
//
// # 4. From numbers to the game
//
// The layout first applies the rules that need the numbers, and then compiles them. For a matrix:
//
//   - [matrix.checkRepeatedLabels]: labels that repeat suggest a list of outcomes, or a column for each player.
//   - [matrix.dropSummaries]: a last row or column is left out if its label and its numbers both show it to be a
//     total, mean, minimum or maximum.
//   - [matrix.warnOfStrayRows]: a first or last row of numbers may be no action.
//
// Where an outcome has one number, [reader.settleSecondPlayer] makes the game zero-sum or symmetric. The names in a
// corner, by [cornerNames], are for display only (players.go).
package sheet
