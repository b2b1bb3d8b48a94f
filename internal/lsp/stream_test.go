package lsp

import (
	"fmt"
	"strings"
	"testing"
)

func TestMessagesThatCannotBeDecodedGetAnError(t *testing.T) {
	var in, out strings.Builder
	for _, body := range []string{`{"jsonrpc":"2.0","id":1,`, `{"id":2,"method":"initialize"}`, `{"jsonrpc":"2.0","id":3,"method":"initialize","params":{}}`} {
		fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	if err := Serve(t.Context(), strings.NewReader(in.String()), &out, "1.2.3"); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"id":null,"error":{"code":-32700`, `"id":null,"error":{"code":-32600`, `"id":3,"result"`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in %s", want, &out)
		}
	}
}
