"""Rewrite a statement, so that it asks `OlderPython` before each use of what may be too new."""

import ast
import copy
from collections.abc import Collection, Iterator

HELPER = "__older_python__"


class Rewriter(ast.NodeTransformer):
    """`stand_ins` are names that the grader has and the page lacks, such as pd."""

    def __init__(self, *, evaluate_annotations: bool, stand_ins: Collection[str]) -> None:
        self._evaluate_annotations, self._stand_ins = evaluate_annotations, stand_ins
        self._is_in_function = self._is_in_annotation = False

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if not node.attr.startswith("_"):
            question = "setting" if isinstance(node.ctx, ast.Store) else "having"
            node.value = _ask(question, node.value, node.attr)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if keywords := [keyword.arg for keyword in node.keywords if keyword.arg]:
            node.func = _ask("taking", node.func, *keywords)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load) and (self._is_in_annotation or not self._is_in_function):
            count = len(node.slice.elts) if isinstance(node.slice, ast.Tuple) else 1
            node.value = _ask("subscripted", node.value, count)
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if self._is_in_annotation and node.id in self._stand_ins:
            return _ask("stand_in", ast.copy_location(ast.Constant(node.id), node))
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        pattern, node.pattern = node.pattern, ast.MatchAs()  # a pattern can hold no call
        self.generic_visit(node)
        node.pattern = pattern
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return node  # its annotation stays as it was written

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
        evaluations = list(self._evaluations(*_annotations_of(node)))
        returns, node.returns = node.returns, None
        self._visit_scope(node, is_function=True)
        node.returns = returns
        return [*evaluations, node]

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> list[ast.stmt]:
        return self.visit_FunctionDef(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self._visit_scope(node, is_function=False)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> list[ast.stmt]:
        """Python evaluates the annotation after the assignment, and never inside a function."""
        node.value = node.value and self.visit(node.value)
        return [node] if self._is_in_function else [node, *self._evaluations(node.annotation)]

    def _visit_scope(self, node: ast.AST, *, is_function: bool) -> None:
        outer, self._is_in_function = self._is_in_function, is_function
        self.generic_visit(node)
        self._is_in_function = outer

    def _evaluations(self, *annotations: ast.expr) -> Iterator[ast.stmt]:
        for annotation in annotations if self._evaluate_annotations else ():
            self._is_in_annotation = True
            # In a list, since the annotation of *args may begin with a star.
            value = ast.List([self.visit(copy.deepcopy(annotation))], ast.Load())
            self._is_in_annotation = False
            block = ast.With([ast.withitem(_helper("annotation"))], [ast.Expr(value)])
            yield ast.copy_location(block, annotation)


def _annotations_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.expr]:
    parameters = [part for part in ast.iter_child_nodes(function.args) if isinstance(part, ast.arg)]
    annotations = [parameter.annotation for parameter in parameters] + [function.returns]
    return [annotation for annotation in annotations if annotation]


def _ask(question: str, subject: ast.expr, *details: str | int) -> ast.expr:
    return ast.copy_location(_helper(question, subject, *map(ast.Constant, details)), subject)


def _helper(method: str, *arguments: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(HELPER, ast.Load()), method, ast.Load())
    return ast.Call(function, list(arguments), [])
