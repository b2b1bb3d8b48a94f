package sym

// The Names of the built-in objects that others ask for.
const (
	RootName         = "the root context"
	ChartName        = ".Chart"
	SubchartsName    = ".Subcharts"
	CapabilitiesName = ".Capabilities"
	// APIVersionsName is the list of the cluster's APIs.
	APIVersionsName = ".Capabilities.APIVersions"

	// ReleaseName and ReleaseNamespace are Builtin strings.
	ReleaseName      = ".Release.Name"
	ReleaseNamespace = ".Release.Namespace"
	// ReleaseRevision is a Builtin number.
	ReleaseRevision = ".Release.Revision"
)

// The Names of .Files and of its methods.
const (
	FilesName   = ".Files"
	GetFileName = ".Files.Get"
	LinesName   = ".Files.Lines"
	GlobName    = ".Files.Glob"
)

// The Names of the Unknown values that are the result of no function.
const (
	// KeyName and ItemName are the variables of a loop over Args[0].
	KeyName  = "key"
	ItemName = "item"
	// fieldName is a field of an unknown value. Its Args are the value and the key.
	fieldName = "field"
	// contentName is the bytes that a range over .Files gives.
	contentName = "file"
)
