-- Does what a user would, with Neovim's own keys, and prints what Neovim then shows.
local function await(what, done)
  assert(vim.wait(60000, done, 10), 'no ' .. what)
end
local function say(...)
  io.stdout:write(table.concat({ ... }, ' '), '\n')
end

vim.cmd.edit('docs/specs/traceability.md')
await('server', function() return vim.bo.tagfunc ~= '' end)

vim.cmd('4substitute/Draft/Drafd/')
await('diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
local shown = vim.diagnostic.get(0)[1]
say('shown: line', shown.lnum + 1, shown.code)

vim.cmd.undo()
await('mending', function() return #vim.diagnostic.get(0) == 0 end)
say('mended')

vim.api.nvim_win_set_cursor(0, { 4, 3 })
vim.cmd.normal(vim.keycode('<C-]>'))
say('jumped:', vim.fn.expand('%:t'), 'line', vim.fn.line('.'))

await('server', function() return vim.bo.tagfunc ~= '' end)
vim.cmd.normal('K')
await('hover', function() return vim.b.lsp_floating_preview ~= nil end)
say('hover:', vim.fn.getbufoneline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 2))
