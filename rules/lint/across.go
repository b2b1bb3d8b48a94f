package lint

// Across is the check of a rule that compares the charts of a run with each
// other. It has two steps, so that a chart's facts need not outlive its turn.
type Across struct {
	// Digest keeps the little that the comparison needs of one chart.
	Digest func(*Pass) Digest
	// Compare gets the digest of every chart for which the rule is on, in the
	// order of the charts' paths. It reports a finding of the chart digests[i].
	Compare func(digests []Digest, report func(i int, f Finding))
}

// Digest is what a rule keeps of one chart. Its type is the rule's own.
type Digest any

// Digest returns what a rule with an Across keeps of one chart.
func (r *Rule) Digest(facts *Facts, options Options) Digest {
	return r.Across.Digest(&Pass{Facts: facts, Options: options, rule: r})
}

// Compare runs a rule with an Across, and returns the findings for each of the digests.
func (r *Rule) Compare(digests []Digest) [][]Finding {
	found := make([][]Finding, len(digests))
	r.Across.Compare(digests, func(i int, f Finding) {
		(&Pass{rule: r}).complete(&f)
		found[i] = append(found[i], f)
	})
	return found
}
