return {
  cmd = { 'chartlint', 'lsp' },
  -- Without a Helm plugin, Neovim takes _helpers.tpl for smarty and NOTES.txt for text.
  filetypes = { 'helm', 'yaml', 'yaml.helm-values', 'json', 'gotmpl', 'mustache', 'smarty', 'text' },
  -- Start only inside or beside a chart, with one server for a chart and its subcharts.
  root_dir = function(buffer, on_dir)
    local folder = vim.fs.dirname(vim.api.nvim_buf_get_name(buffer))
    local found = vim.fs.find('Chart.yaml', { path = folder, upward = true, limit = math.huge })
    if #found == 0 and vim.bo[buffer].filetype:find('^yaml') then
      found = vim.fn.globpath(folder .. ',' .. vim.fs.dirname(folder), '*/Chart.yaml', true, true)
    end
    if #found > 0 then
      on_dir(vim.fs.dirname(found[#found]))
    end
  end,
}
