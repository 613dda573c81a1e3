import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/**
 * Walks one source, for the small edits that take its types to find. The number given with each edit is its weight,
 * from 0 to 1, which says how often that kind of edit is the fix.
 */
final class Suggester extends TreePathScanner<Void, Void> {
    private final Suggestions suggestions;
    private final Scope scope;
    private final ExpressionSuggester expressions;
    private final ConditionSuggester conditions;
    /** The return type of the method being scanned, or null outside any method. */
    private TypeMirror returnType;

    private Suggester(JavacTask task, CompilationUnitTree unit) {
        suggestions = new Suggestions(task, unit);
        scope = suggestions.scope;
        expressions = new ExpressionSuggester(suggestions, unit);
        conditions = new ConditionSuggester(suggestions, expressions);
    }

    /** Walks a source that javac has analysed, and returns the lines of its suggestions. */
    static String suggest(JavacTask task, CompilationUnitTree unit) {
        Suggester suggester = new Suggester(task, unit);
        suggester.scan(new TreePath(unit), null);
        return suggester.suggestions.lines();
    }

    @Override
    public Void scan(Tree tree, Void none) {
        if (tree == null || suggestions.end(tree) < 0) {
            return null;
        }
        TreePath path = new TreePath(getCurrentPath(), tree);
        Element element = suggestions.element(path);
        Scope.Mark outside = scope.mark();
        TypeMirror outerReturnType = returnType;
        if (tree instanceof ClassTree) {
            scope.enter(element);
        } else if (tree instanceof MethodTree && element instanceof ExecutableElement method) {
            returnType = method.getReturnType();
        } else if (tree instanceof StatementTree statement) {
            statements().suggestFor(statement);
        } else if (tree instanceof ExpressionTree && suggestions.type(path) != null) {
            expressions.suggestFor(path, element, returnType);
        }
        if (Outliner.condition(tree) != null) {
            conditions.suggestFor(new TreePath(path, Outliner.condition(tree)));
        }
        super.scan(tree, none);
        if (tree instanceof BlockTree block) {
            statements().suggestAtEndOf(block);
        }
        returnType = outerReturnType;
        scope.restore(outside);
        if (tree instanceof VariableTree && element instanceof VariableElement variable
                && !variable.getKind().isField()) {
            scope.add(variable);
        }
        return null;
    }

    private StatementSuggester statements() {
        return new StatementSuggester(suggestions, expressions, getCurrentPath(), returnType);
    }
}
