// Package integrations has no code. Its folders hold the files that editors and
// CI systems read, and its tests check them against what chartlint really prints.
package integrations
