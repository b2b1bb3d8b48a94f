;;; chartlint.el --- Check Helm charts with chartlint  -*- lexical-binding: t; -*-

(defun chartlint ()
  "Lint the chart that holds the current file, in a compilation buffer."
  (interactive)
  (let ((path (file-relative-name (or buffer-file-name default-directory))))
    (compile (concat "chartlint --format line --color never -- " (shell-quote-argument path)))))

(define-derived-mode chartlint-mode text-mode "Chart"
  "Major mode for the files of a Helm chart, for Eglot to start chartlint in."
  (setq-local comment-start "#")
  (setq-local indent-tabs-mode nil))

(defvar eglot-server-programs)
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '((chartlint-mode yaml-mode yaml-ts-mode) . ("chartlint" "lsp"))))

(add-to-list 'auto-mode-alist '("/templates/[^/]+\\.tpl\\'" . chartlint-mode))

(provide 'chartlint)
;;; chartlint.el ends here
