// Package lsp is the language server. It lints the charts that have a file open,
// reading the editor's buffers in place of the files.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Serve answers one editor until it says exit or closes in. As the protocol
// asks, it is an error to exit without a shutdown first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// protocol.NewServer would run the handlers concurrently, and edits must be seen in order.
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(stdio{in, out}), jsonrpc2.WithCodec(codec{}))
	s := newServer(protocol.ClientDispatcher(conn), version)
	conn.Go(ctx, s.handler())
	go s.checkAfterEdits(ctx)

	select {
	case err := <-s.exited:
		return err
	case <-conn.Done():
	}
	select {
	case err := <-s.exited:
		return err
	default:
		return conn.Err()
	}
}

// handler runs each message under the server's lock, if the lifecycle
// allows it. A message that fails does not end the session.
func (s *server) handler() jsonrpc2.Handler {
	dispatch := protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)
	return func(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%w in %s: %v", jsonrpc2.ErrInternal, req.Method(), cause)
			}
			if !req.IsCall() {
				err = nil // it would end the connection, and there is nobody to answer
			}
		}()
		if err := s.admit(req.Method()); err != nil {
			return nil, err
		}
		return dispatch(ctx, req)
	}
}

func (s *server) admit(method string) error {
	switch {
	case method == protocol.MethodExit:
		return nil
	case s.phase == starting && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case s.phase == stopped:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	}
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.phase = stopped
	return nil
}

func (s *server) Exit(context.Context) error {
	var err error
	if s.phase != stopped {
		err = errors.New("the editor sent exit without shutdown")
	}
	select {
	case s.exited <- err:
	default:
	}
	return nil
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
