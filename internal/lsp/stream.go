package lsp

import (
	"context"
	"encoding/json"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// framedStream is the library's stream, which also gives a message before it is decoded.
type framedStream interface {
	jsonrpc2.Stream
	ReadFrame(ctx context.Context) ([]byte, int64, error)
}

// tolerantStream answers a message that cannot be decoded with an error, where the library would end the session.
type tolerantStream struct {
	jsonrpc2.Stream
	readFrame func(ctx context.Context) ([]byte, int64, error)
}

func newStream(in io.Reader, out io.Writer) jsonrpc2.Stream {
	stream := jsonrpc2.NewStream(stdio{in, out}).(framedStream)
	return tolerantStream{stream, stream.ReadFrame}
}

func (s tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		frame, size, err := s.readFrame(ctx)
		if err != nil {
			return nil, size, err
		}
		refusal := jsonrpc2.ErrParse
		if json.Valid(frame) {
			message, err := jsonrpc2.DecodeMessage(frame)
			if err == nil {
				return message, size, nil
			}
			refusal = jsonrpc2.ErrInvalidRequest
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal)); err != nil {
			return nil, size, err
		}
	}
}

// stdio joins two streams, and leaves closing them to their owner.
type stdio struct {
	io.Reader
	io.Writer
}

func (stdio) Close() error { return nil }

// codec knows the protocol's union types, which the default one does not.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) { return protocol.Marshal(v) }

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
