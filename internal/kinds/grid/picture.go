package grid

import (
	"regexp"
	"slices"
	"strings"

	"crfx/crf/grid"
	"crfx/internal/modelfile"
	"crfx/internal/say"
)

// hasBareRows reports whether rows follow "picture:" with no |, in which case YAML takes those that begin with # for remarks.
func hasBareRows(text string) bool {
	return regexp.MustCompile(`(?im)^picture:\s*\n\s+[#.*01]+\s*$`).MatchString(text)
}

// readPicture reads rows of # and ., as a block of text or as a list.
func readPicture(node modelfile.Node) (p grid.Picture) {
	const ink, paper = "#1Xx*█＃", ".0-·．"
	var rows []string
	if node.IsList() {
		rows = node.Words()
	} else if node.Exists() {
		rows = slices.Collect(strings.Lines(node.Text()))
	}
	// Rows that YAML has folded onto one line are parted by spaces.
	isOnePixel := func(word string) bool { return len([]rune(word)) == 1 }
	if len(rows) == 1 && !node.IsList() && !slices.ContainsFunc(strings.Fields(rows[0]), isOnePixel) {
		rows = strings.Fields(rows[0])
	}
	for _, row := range rows {
		pixels := []rune(strings.Join(strings.Fields(row), ""))
		if len(pixels) == 0 {
			continue
		}
		p.Rows++
		if p.Rows == 1 {
			p.Cols = len(pixels)
		}
		if len(pixels) != p.Cols {
			node.Fail("row {1} of the picture has {2} pixels, but the first has {3}",
				"图片第 {1} 行有 {2} 个像素，而第一行有 {3} 个", say.N(p.Rows), say.N(len(pixels)), say.N(p.Cols))
		}
		if p.Rows > maxSide || p.Cols > maxSide {
			node.Fail("a picture may be at most {1} pixels each way", "图片的长和宽最多各 {1} 个像素", say.N(maxSide))
			return p
		}
		for _, pixel := range pixels {
			switch {
			case strings.ContainsRune(ink, pixel):
				p.Pixels = append(p.Pixels, 1)
			case strings.ContainsRune(paper, pixel):
				p.Pixels = append(p.Pixels, -1)
			default:
				node.Fail("row {1} of the picture has {2}. Write # for ink and . for paper.",
					"图片第 {1} 行含有 {2}。请用 # 表示黑，用 . 表示白。", say.N(p.Rows), say.Quote(string(pixel)))
			}
		}
	}
	if p.Rows == 0 {
		node.Fail("give the picture as \"picture: |\" and then indented rows of # for ink and . for paper",
			"请先写 “picture: |”，再逐行缩进写出图片：# 表示黑，. 表示白")
	}
	return p
}
