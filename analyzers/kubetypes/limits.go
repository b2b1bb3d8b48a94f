package kubetypes

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
)

// Limits on the YAML of definitions. The decoder writes each alias out and indents each level,
// so a small text can cost it gigabytes.
const (
	// maxDocuments bounds the documents of one file.
	maxDocuments = 20_000
	// maxLevels bounds the nesting of a document, and maxColumn the indentation of that many levels.
	maxLevels = 200
	maxColumn = 4 * maxLevels
	// maxDecodedParts bounds the lines and commas of a document that takes the decoder.
	maxDecodedParts = 1_000_000
	// maxGrowth bounds the size of a document with its aliases written out, as a multiple of its own.
	maxGrowth = 32
)

// CheckLimits returns an error if a document is too much to decode. One that is not YAML is left to the decoder.
func CheckLimits(document string) error {
	if len(document) <= maxLevels && !strings.Contains(document, "*") {
		return nil
	}
	if strings.Count(document, "\n")+strings.Count(document, ",") > maxDecodedParts {
		return fmt.Errorf("too large: a document that is not plain block YAML may have %d lines and commas", maxDecodedParts)
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(document), &root) != nil {
		return nil //nolint:nilerr // the decoder has better words for it
	}
	budget := len(document) * maxGrowth
	return spend(&root, 0, &budget)
}

// spend takes the size of a node, with its aliases written out, from a budget.
func spend(n *yaml.Node, level int, budget *int) error {
	if *budget -= len(n.Value) + 1; *budget < 0 {
		return fmt.Errorf("too large: the aliases of a document may make it %d times as long", maxGrowth)
	} else if level > maxLevels {
		return fmt.Errorf("too deep: a document may have %d levels", maxLevels)
	} else if n.Alias != nil {
		return spend(n.Alias, level+1, budget)
	}
	for _, part := range n.Content {
		if err := spend(part, level+1, budget); err != nil {
			return err
		}
	}
	return nil
}

// Documents cuts a file before each --- at the start of a line. The error is that of a file with too many.
func Documents(text string) ([]string, error) {
	documents := strings.SplitN(text, "\n---", maxDocuments+1)
	if len(documents) > maxDocuments {
		return nil, fmt.Errorf("too large: a file of definitions may have %d documents", maxDocuments)
	}
	return documents, nil
}
