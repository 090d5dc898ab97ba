package learn

import (
	"slices"

	"crfx/crf/train"
	"crfx/internal/lesson"
	"crfx/internal/say"
	ws "crfx/internal/worksheet"
)

// recipe is how a method makes an update.
type recipe struct {
	rule lesson.Rule
	idea say.Text
}

func (l *learner) recipe() recipe {
	switch l.method() {
	case train.GD:
		return recipe{lesson.Rule{"w ← w − η × grad"}, say.T(
			"Gradient descent steps straight downhill: each weight moves by η × (what the data has − what the model expects).",
			"梯度下降法沿最陡的方向下坡：每个权值改变 η ×（数据中的计数 − 模型的期望计数）。")}
	case train.SGD:
		return recipe{lesson.Rule{"w ← w − η × grad(batch)"}, say.T(
			"Stochastic gradient descent steps after every batch of sequences, on their gradient alone. "+
				"One pass over the data counts as an update.",
			"随机梯度下降法每看完一小批序列，就只按这一批的梯度走一步。把数据过一遍算作一次更新。")}
	case train.GIS:
		return recipe{lesson.Rule{"δₖ = ln(observedₖ / expectedₖ) / S", "w ← w + δ"}, say.T(
			"Generalised iterative scaling, the book's algorithm S, needs no step size: "+
				"it corrects each ratio of observed to expected, slowed by S because up to S features fire together.",
			"通用迭代尺度法即书中的算法 S，不需要步长：按观测计数与期望计数之比修正权值；"+
				"一条路径上最多有 S 个特征同时起作用，所以要除以 S。")}
	case train.IIS:
		return recipe{lesson.Rule{"Σ count × P(y|x) Fₖ(y,x) exp(δₖ T(x,y)) = observedₖ", "w ← w + δ"}, say.T(
			"Improved iterative scaling (Algorithm 11.1) solves one equation for each weight. "+
				"T(x,y) counts the features that fire on a path; using it in place of S allows longer steps.",
			"改进的迭代尺度法（算法 11.1）为每个权值解一个方程。T(x,y) 是一条路径上的特征总数；用它代替 S，步子可以迈得更大。")}
	case train.AlgorithmT:
		return recipe{lesson.Rule{"Σ count × E[Fₖ|x] exp(δₖ T(x)) = observedₖ", "w ← w + δ"}, say.T(
			"Algorithm T is iterative scaling with T(x), the most features that fire on any path of x. With a single x it is algorithm S.",
			"算法 T 是用 T(x) 的迭代尺度法，T(x) 是 x 的各条路径上特征总数的最大值。只有一个 x 时，它就是算法 S。")}
	case train.Newton:
		return recipe{lesson.Rule{"H × dir = −grad", "w ← w + η × dir"}, say.T(
			"Newton's method fits a bowl to the loss and jumps to its bottom. "+
				"The Hessian H, the covariance of the features, gives the bowl's shape.",
			"牛顿法用一个二次曲面近似损失，直接跳到它的最低点。曲面的形状由海塞矩阵 H（各特征的协方差）给出。")}
	case train.BFGS:
		return recipe{lesson.Rule{"B × dir = −grad", "w ← w + η × dir", "B ← B + yyᵀ/(yᵀδ) − BδδᵀB/(δᵀBδ)"}, say.T(
			"BFGS (Algorithm 11.2) is Newton's method without the Hessian: "+
				"B learns the curvature from how the gradient changes (y) over each step (δ). A line search finds η.",
			"BFGS（算法 11.2）是不用海塞矩阵的拟牛顿法：B 根据每一步的位移 δ 和梯度的变化 y 逐渐学到曲率，η 由一维搜索确定。")}
	case train.Perceptron:
		return recipe{lesson.Rule{"w ← w + η × count × ( F(y,x) − F(y*,x) )"}, say.T(
			"The perceptron needs no probabilities, only Viterbi. "+
				"Where the best path y* is wrong, it adds the true path's features and takes away the wrong one's.",
			"感知机不用概率，只用维特比算法：最优路径 y* 错了，就加上正确路径的特征，减去错误路径的特征。")}
	case train.AveragedPerceptron:
		return recipe{lesson.Rule{"current ← current + η × count × ( F(y,x) − F(y*,x) )", "w = mean(current)"}, say.T(
			"The averaged perceptron corrects wrong paths as the plain one does, "+
				"but answers with the mean of its weights after every sequence so far, which swings less.",
			"平均感知机和普通感知机一样纠正错误路径，但最后用的是至今每个序列之后权值的平均，因而摆动较小。")}
	}
	return recipe{lesson.Rule{"dir ≈ −H⁻¹ × grad", "w ← w + η × dir"}, say.T(
		"L-BFGS bends the downhill direction by the curvature that its last six steps showed. "+
			"It keeps no matrix, so real taggers use it. A line search finds η.",
		"L-BFGS 根据最近六步反映出的曲率修正下坡方向。它不保存矩阵，所以实用的标注器都用它。η 由一维搜索确定。")}
}

// methodSettings lists the settings that the method heeds.
func (l *learner) methodSettings() []ws.ID {
	all := []ws.ID{l.chosenMethod.ID(), l.step.ID(), l.batch.ID(), l.l2.ID(), l.l1.ID(), l.iterations.ID()}
	return slices.DeleteFunc(all, func(id ws.ID) bool { return !l.uses(id) })
}

func (l *learner) methodStep(v lesson.View) lesson.Step {
	ids, recipe := l.methodSettings(), l.recipe()
	return lesson.Step{
		Cells: ws.Listed(ids...), Figures: []lesson.Figure{l.settingsTable(ids, v.Among(len(ids))), recipe.rule},
		Says: say.Sentences(recipe.idea, say.T("Change any of these settings, and the steps that follow are learned afresh.",
			"这些设置都可以修改，后面各步会随之重新学习。")),
	}
}
