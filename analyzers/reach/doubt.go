package reach

// Doubt is a reason not to report a fault, in the words of --debug-quiet. It is empty for none.
type Doubt string

// The doubts that a proof can lift.
const (
	Guess          Doubt = "it needs a test that cannot be tied to values to go one way"
	TooLarge       Doubt = "its condition is too large to follow"
	StaleTest      Doubt = "it changes a value that another test on the way looks at, in a way that cannot be followed"
	OddValue       Doubt = "it needs a value that the chart does not invite"
	AncientCluster Doubt = "it needs a cluster older than Kubernetes 1.16"
	SuggestedType  Doubt = "it needs a type that only a branch of a shared helper suggests"
)

// The doubts that stand whatever a render shows.
const (
	Unparsed     Doubt = "it depends on a file that does not parse"
	Consequence  Doubt = "another finding stands for it, under the same values"
	LeftToUser   Doubt = "the README, or a values file kept with the chart, shows that the key is for the user to set"
	MayBeSet     Doubt = "whoever sets the values that lead there may well set this one too"
	MayBeMerged  Doubt = "a define that could not be read may have merged it into the values"
	OtherItems   Doubt = "the items that get there are not those whose shape is known"
	LeftEmpty    Doubt = "whoever turns this on is meant to fill the value"
	OneLine      Doubt = "it needs several lines, and the field is a map with one possible key"
	UnknownShape Doubt = "it needs a value to be a map or a list, and nothing says that it is"
)
