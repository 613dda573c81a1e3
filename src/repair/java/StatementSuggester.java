import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Suggests changes to statements, and statements that may be missing. */
final class StatementSuggester {
    private final Suggestions suggestions;
    private final Scope scope;
    private final ExpressionSuggester expressions;
    /** The path to what holds the statement. */
    private final TreePath around;
    /** The return type of the method, or null outside any method. */
    private final TypeMirror returnType;

    StatementSuggester(
            Suggestions suggestions, ExpressionSuggester expressions, TreePath around, TypeMirror returnType) {
        this.suggestions = suggestions;
        this.expressions = expressions;
        this.around = around;
        this.returnType = returnType;
        scope = suggestions.scope;
    }

    /** Suggests the statements that may be missing from the end of a block. */
    void suggestAtEndOf(BlockTree block) {
        if (returnType != null && !endsInJump(block)) {
            String near = block.getStatements().isEmpty() ? "" : last(block).toString();
            suggestMissingStatement(suggestions.end(block) - 1, true, near);
        }
    }

    /** Suggests changes to a statement, and statements that may be missing before it. */
    void suggestFor(StatementTree statement) {
        Tree parent = around.getLeaf();
        String text = statement.toString();
        if (returnType == null || text.startsWith("super(") || text.startsWith("this(")) {
            return;
        }
        // A local variable that hides a field may have been meant as an assignment to that field.
        if (statement instanceof VariableTree variable && variable.getInitializer() != null
                && scope.hasField(variable.getName())) {
            long value = suggestions.start(variable.getInitializer());
            suggestions.add(suggestions.start(variable), value, 1, variable.getName() + " = ");
        }
        List<String> tests = new ArrayList<>(scope.tests());
        for (Scope.Value variable : scope.variables()) {
            if (!variable.type().getKind().isPrimitive()) {
                tests.add(variable.text() + " == null");
            }
        }
        if (statement instanceof ExpressionStatementTree plain) {
            suggestUsingResult(plain);
            expressions.suggestRenaming(plain);
            if (text.startsWith("System.exit(")) {
                exits().forEach(exit -> suggestions.replace(statement, 0.9, exit));
            }

            for (String test : tests) {
                double weight = text.contains(ConditionSuggester.subject(test)) ? 0.1 : 0.04;
                suggestions.replace(statement, weight, "if (" + test + ") { " + text + " }");
                String opposite = ConditionSuggester.negated(test);
                suggestions.replace(statement, weight, "if (" + opposite + ") { " + text + " }");
            }
        }
        if (parent instanceof BlockTree block) {
            int index = block.getStatements().indexOf(statement);
            String previous = index > 0 ? block.getStatements().get(index - 1).toString() : "";
            String near = text.lines().findFirst().orElse("") + previous;
            suggestMissingStatement(suggestions.start(statement), statement == last(block) && endsInJump(block), near);
            suggestEarlyExits(suggestions.start(statement), tests, near);
            suggestRangeTests(statement);
        } else if (parent instanceof CaseTree choice && choice.getCaseKind() == CaseTree.CaseKind.STATEMENT) {
            String wholeSwitch = around.getParentPath().getLeaf().toString();
            suggestMissingStatement(suggestions.start(statement), statement.getKind() == Tree.Kind.BREAK, wholeSwitch);
        }
    }

    /** Suggests leaving before a statement, if an index that it uses is out of range. */
    private void suggestRangeTests(StatementTree statement) {
        Tree guarded = Outliner.condition(statement);
        if (guarded == null && (statement instanceof VariableTree || statement instanceof ExpressionStatementTree)) {
            guarded = statement;
        }
        if (guarded == null) {
            return;
        }
        TreePath path = TreePath.getPath(around, guarded);
        GuardFinder finder = new GuardFinder(suggestions, path);
        finder.scan(path, null);
        long at = suggestions.start(statement);
        for (String test : finder.rangeTests) {
            exits().forEach(exit -> suggestions.add(at, at, 0.25, "if (" + test + ") " + exit + " "));
        }
    }

    /** If a statement is a call whose result is dropped, suggests testing, returning or storing that result. */
    private void suggestUsingResult(ExpressionStatementTree statement) {
        TypeMirror type = suggestions.type(TreePath.getPath(around, statement.getExpression()));
        if (!(statement.getExpression() instanceof MethodInvocationTree call)
                || type == null || type.getKind() == TypeKind.VOID) {
            return;
        }
        if (type.getKind() == TypeKind.BOOLEAN) {
            exits().forEach(exit -> suggestions.replace(statement, 0.8, "if (" + call + ") " + exit));
        }
        if (scope.isSame(type, returnType)) {
            suggestions.replace(statement, 0.8, "return " + call + ";");
        }
        for (Scope.Value variable : scope.variables(type)) {
            suggestions.replace(statement, 0.6, variable.text() + " = " + call + ";");
        }
    }

    /** Suggests leaving the method or the loop at a position, if one of the tests holds or fails. */
    private void suggestEarlyExits(long at, List<String> tests, String near) {
        for (String test : tests) {
            double weight = near.contains(ConditionSuggester.subject(test)) ? 0.1 : 0.03;
            for (String exit : exits()) {
                suggestions.add(at, at, weight, "if (" + test + ") " + exit + " ");
                suggestions.add(at, at, weight / 2, "if (" + ConditionSuggester.negated(test) + ") " + exit + " ");
            }
        }
    }

    /**
     * Suggests the statements that may be missing at a position. One is likelier at the end of a block, and when it is
     * about a variable that the code near it uses.
     */
    private void suggestMissingStatement(long at, boolean isAtEnd, String near) {
        double positionFactor = isAtEnd ? 1 : 0.55;
        scope.actions().forEach((action, weight) -> {
            double nearness = near.contains(action.split("[. (+-]")[0]) ? 1.5 : 1;
            suggestions.add(at, at, weight * positionFactor * nearness, action + " ");
        });
        if (isAtEnd) {
            exits().forEach(exit -> suggestions.add(at, at, 0.25, exit + " "));
        }
    }

    /** The statements that leave the current method, or a turn of the current loop. */
    private List<String> exits() {
        List<String> exits = new ArrayList<>();
        if (returnType.getKind() == TypeKind.VOID) {
            exits.add("return;");
        } else if (returnType.getKind() == TypeKind.BOOLEAN) {
            exits.addAll(List.of("return true;", "return false;"));
        } else if (!returnType.getKind().isPrimitive()) {
            exits.add("return null;");
        }
        if (isInLoop()) {
            exits.addAll(List.of("break;", "continue;"));
        }
        return exits;
    }

    private boolean isInLoop() {
        for (Tree enclosing : around) {
            if (enclosing instanceof MethodTree) {
                return false;
            }
            if (enclosing.getKind().name().endsWith("LOOP")) {
                return true;
            }
        }
        return false;
    }

    private static StatementTree last(BlockTree block) {
        return block.getStatements().get(block.getStatements().size() - 1);
    }

    private static boolean endsInJump(BlockTree block) {
        return !block.getStatements().isEmpty() && last(block).getKind().name().matches("RETURN|THROW|BREAK|CONTINUE");
    }
}
