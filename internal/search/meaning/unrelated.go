package meaning

// None of these queries is related to any of these passages. Their cosines give the chance level of
// a [Space].
var (
	unrelatedQueries = []string{
		"How deep should tulip bulbs be planted?",
		"Who won the chess tournament?",
		"What does a tenant owe for a broken boiler?",
		"symptoms of iron deficiency",
		"Why is the printer jamming again?",
		"When does the ferry leave for the island?",
		"How do I tune a cello?",
		"inheritance tax threshold",
		"What did the archaeologists dig up?",
		"Can you make this paragraph shorter?",
		"Which shader draws the shadows?",
		"Is it safe to feed grapes to a dog?",
		"knitting a raglan sleeve",
		"Where did I leave my passport?",
		"How far away is the Andromeda galaxy?",
		"What is a monad, in plain words?",
	}
	unrelatedPassages = []string{
		"The glacier has retreated four hundred metres since the last survey.",
		"Simmer the lentils with a bay leaf until they start to break up.",
		"Invoices over five thousand need a second signature.",
		"She was elected mayor on the third count, by eleven votes.",
		"The linker drops unused symbols unless they are marked as kept.",
		"Haha, that film was so much better than I expected!",
		"Bleed the rear brakes first, and top up the reservoir as you go.",
		"In Portuguese the subjunctive has a future tense of its own.",
		"The warehouse is closed for stocktaking on the first Monday of each quarter.",
		"Our striker tore a hamstring in the second half.",
		"A hash table slows down as it fills, so it is doubled at three quarters.",
		"The wedding is in a barn, and the bride's uncle is giving the speech.",
		"Oil paint stays wet for days, which leaves time to blend the sky.",
		"Wheat prices fell after a record harvest in the south.",
		"Honeybees keep the hive warm through winter by shivering.",
		"New staff collect their badge from reception and sit a fire safety course.",
	}

	chineseQueries  = []string{"郁金香应该种多深？", "象棋比赛是谁赢了？", "打印机为什么又卡纸了？", "去岛上的渡轮几点开？"}
	chinesePassages = []string{"冰川比上次测量时后退了四百米。", "五千元以上的发票需要两个人签字。", "我们的前锋下半场拉伤了大腿。", "南方丰收以后，小麦价格下跌了。"}
)
