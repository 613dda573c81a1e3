import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Suggests the tests that a condition may lack. */
final class ConditionSuggester {
    /** Each operator that a suggested test may hold, with its opposite. */
    private static final List<Map.Entry<String, String>> OPPOSITES = List.of(
            Map.entry(" != ", " == "), Map.entry(" == ", " != "), Map.entry(" >= ", " < "), Map.entry(" < ", " >= "));

    private final Suggestions suggestions;
    private final Scope scope;
    private final ExpressionSuggester expressions;

    ConditionSuggester(Suggestions suggestions, ExpressionSuggester expressions) {
        this.suggestions = suggestions;
        this.expressions = expressions;
        scope = suggestions.scope;
    }

    void suggestFor(TreePath path) {
        Tree tree = path.getLeaf();
        expressions.suggestRenaming(tree);
        // The parentheses of an if or a while are part of its condition, and it must keep a pair.
        boolean isParenthesized = tree.getKind() == Tree.Kind.PARENTHESIZED;
        String format = isParenthesized ? "(%s)" : "%s";
        String old = isParenthesized ? tree.toString() : "(" + tree + ")";
        GuardFinder finder = new GuardFinder(suggestions, path);
        finder.scan(path, null);
        finder.guards.forEach((guard, weight) -> {
            suggestions.replace(tree, weight, String.format(format, guard + " && " + old));
            suggestions.replace(tree, weight, String.format(format, negated(guard) + " || " + old));
        });
        extraTests(finder.receivers, path.getParentPath().getLeaf().toString()).forEach((test, weight) -> {
            for (String extra : List.of(test, negated(test))) {
                suggestions.replace(tree, weight, String.format(format, old + " && " + extra));
                suggestions.replace(tree, weight * 0.7, String.format(format, old + " || " + extra));
                suggestions.replace(tree, weight * 0.4, String.format(format, extra + " && " + old));
                suggestions.replace(tree, weight * 0.4, String.format(format, extra));
            }
        });
    }

    /** Every test in scope, weighted by whether it is about something that a condition or its statement uses. */
    private Map<String, Double> extraTests(List<Scope.Value> receivers, String statement) {
        Map<String, Double> tests = new LinkedHashMap<>();
        for (Scope.Value receiver : receivers) {
            scope.tests(receiver).forEach(test -> tests.put(test, 0.4));
        }
        for (String test : scope.tests()) {
            tests.putIfAbsent(test, statement.contains(subject(test)) ? 0.3 : 0.1);
        }
        return tests;
    }

    /** The variable that a test is about: "stack" for "stack.isEmpty()" or "stack == null". */
    static String subject(String test) {
        return test.split("[. ]")[0];
    }

    static String negated(String test) {
        for (Map.Entry<String, String> operator : OPPOSITES) {
            if (test.contains(operator.getKey())) {
                return test.replace(operator.getKey(), operator.getValue());
            }
        }
        return "!" + test;
    }
}
