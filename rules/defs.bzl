"""The public rules of rules_codegenie."""

load("//rules/private:extractor.bzl", _extractor = "extractor")
load("//rules/private:probe.bzl", _probe = "probe")
load("//rules/private:repo_context.bzl", _repo_context = "repo_context")
load("//rules/private:repo_context_test.bzl", _repo_context_test = "repo_context_test")
load("//rules/private:target_context.bzl", _monorepo_context = "monorepo_context", _target_context = "target_context")
load("//tools:python.bzl", _probe_binary = "probe_binary")

extractor = _extractor
probe = _probe
probe_binary = _probe_binary
repo_context = _repo_context
repo_context_test = _repo_context_test
target_context = _target_context
monorepo_context = _monorepo_context
