package text

// The function words of the languages other than English: articles, pronouns, auxiliaries, prepositions,
// conjunctions and question words, with the "please", "tell me" and "thanks" of a request. They are in lower case.
// Where people often leave an accent out, both spellings are listed.
const (
	germanWords = `der und ist nicht wird werden für auf eine im zum sind
		die das den dem des ein einen einem einer eines kein keine keinen keiner dieser diese dieses diesen diesem
		ich du er sie es wir ihr mich mir dich dir ihn ihm ihnen uns euch sich man mein meine meinen meinem meiner
		dein deine deinen sein seine seinen seinem seiner ihre ihren ihrem ihrer unser unsere unseren unserem unserer
		wer wen wem wessen was wann wo woher wohin wie warum wieso weshalb welche welcher welches welchen welchem
		womit wofür wodurch worauf woran worum wovon wozu bin bist seid war waren wäre gewesen habe hast hat haben hatte
		hatten hätte werde wirst wurde wurden würde worden kann kannst können könnte könntest konnte muss musst müssen
		soll sollen sollte darf dürfen will wollen möchte gibt in an am ans aus bei beim bis durch gegen mit nach ohne
		seit über um unter von vom vor während wegen zu zur zwischen ins oder aber denn dass ob weil wenn als also
		sondern damit dann doch auch noch nur schon sehr so mal hier dort da etwas nichts alle alles jeder jede jeden
		viel viele mehr bitte danke gib sag`
	spanishWords = `los las del una por para está el que gracias
		la lo un unos unas al este esta estos estas ese esa esos esas esto eso aquel yo tú tu él ella ellos ellas
		nosotros usted me te se nos le les mi mis tus su sus nuestro nuestra nuestros nuestras qué quién quien quiénes
		cuál cual cuáles cuales cuándo cuando dónde donde cómo como cuánto cuánta cuántos cuántas cuanto cuantos cuantas
		soy eres es somos son era eran fue fueron ser sido sea será estoy estás estamos están estan estaba estar
		he has ha hemos han había hay haber hace hacer hago tengo tienes tiene tenemos tienen puedo puedes puede podemos
		pueden podrías debo debe deben va voy a de en con sin sobre entre hasta desde hacia durante según contra tras
		y e o u ni pero sino si porque aunque mientras no sí ya muy más mas menos también todo toda todos todas cada
		otro otra otros otras algo algún alguna nada mucho muchos aquí favor dame dime`
	frenchWords = `les des est une dans pour sur du sont avec
		le la un de au aux ce cet cette ces ça cela ceci je tu il elle on nous vous ils elles me te se moi toi lui
		leur leurs y en mon ma mes ton ta tes son sa ses notre nos votre vos qui que quoi dont où quand comment pourquoi
		combien quel quelle quels quelles lequel laquelle suis es sommes êtes était étaient être sera soit ai as a avons
		avez ont avait avoir fait faire faut peux peut pouvez peuvent doit dois doivent va à par sans sous chez entre
		vers depuis pendant avant après contre et ou mais donc car ni si comme parce ne pas plus très aussi déjà tout
		toute tous toutes chaque autre même ici plaît beaucoup`
	italianWords = `il della che sono di è nel gli per grazie
		lo la i le un uno una del dello dei degli delle al allo alla ai agli alle dal dalla dai dalle nello nella nei
		negli nelle sul sulla sui sulle questo questa questi queste quello quella io tu lui lei noi voi loro mi ti si ci
		vi ne mio mia tuo tua suo sua nostro nostra chi cosa cui quale quali qual quando dove come perché quanto quanta
		quanti quante sei siamo era erano essere ho hai ha abbiamo hanno avere fa fare posso puoi può possono deve devo
		viene vengono a da in con su tra fra senza e ed o ma se anche non più molto già tutto tutti ogni qui favore
		dammi dimmi`
	portugueseWords = `não uma são dos das em é com ao
		o a os as um uns umas do da no na nos nas aos à às pelo pela pelos pelas num numa este esta esse essa isto isso
		eu tu você vocês ele ela nós eles elas me te se lhe meu minha meus minhas seu sua seus suas nosso nossa que quem
		qual quais quando onde como porque quanto quanta quantos quantas sou somos era foi foram ser será estou está
		estão estar tem têm tenho temos ter há faz fazer posso pode podem deve vai de por para sem sobre entre até desde
		e ou mas nem nao já muito mais também todo toda todos todas cada aqui favor`
	dutchWords = `het een niet voor zijn wordt naar op
		de dit dat deze die ik jij je u hij zij ze wij we jullie mij me hem haar ons hun mijn jouw onze zich er wie wat
		waar wanneer hoe waarom welk welke hoeveel ben bent is was waren heb hebt heeft hebben had worden werd kan kun
		kunnen moet moeten zal zullen zou wil in aan bij met van uit over onder door tot om te tegen tussen zonder na
		en of maar want als dan omdat geen ook nog al wel heel alle elke hier daar alsjeblieft`
	swedishWords = `och är att inte för på ett till
		en den det de denna detta dessa jag du han hon vi ni mig dig sig oss dem min mitt mina din sin vår våra vem vad
		var när hur varför vilken vilket vilka som har hade vara blir blev kan ska skulle måste vill finns i av med om
		från under över efter mellan utan vid eller men så också bara mycket alla varje här där`
	danishWords = `og ikke på af til er det
		en et den de denne dette disse jeg du han hun vi mig dig sig os dem min mit mine din sin vores hvem hvad hvor
		hvornår hvordan hvorfor hvilken hvilket hvilke som der har havde var være bliver blev kan skal skulle må vil i
		med om for fra under over efter mellem uden ved at eller men hvis så også kun meget alle hver her`
	norwegianWords = `og ikke på av til er det
		en ei et den de denne dette disse jeg du han hun vi meg deg seg oss dem min mitt mine din sin vår våre hvem hva
		hvor når hvordan hvorfor hvilken hvilket hvilke som der har hadde var være blir ble kan skal skulle må vil i med
		om for fra under over etter mellom uten ved å at eller men hvis så også bare mye alle hver her`
	finnishWords = `ja ei että ovat oli kanssa joka
		on olen olet olemme olla ollut onko minä sinä hän me te he se ne tämä tuo nämä minun minulle sinun meidän sen
		kuka mikä mitä missä mistä mihin milloin miten miksi kuinka millainen jotka voi voitko täytyy tai mutta jos kun
		koska kuin myös vain jo hyvin kaikki ennen jälkeen ilman kerro`
	hungarianWords = `az és egy hogy nem vagy
		a ez ezt azt én te ő mi ti ők nekem ki mit hol hová mikor hogyan miért melyik milyen mennyi hány van vannak volt
		lesz lehet kell nincs de ha mert mint is csak már még nagyon minden itt ott után előtt között nélkül alatt kérlek`
	romanianWords = `și în este sunt pentru că să
		un o unui unei cel cea acest această eu tu el ea noi voi ei ele îmi mă se meu mea nostru lui lor cine ce care
		unde când cum cât câte e era fost fi am ai are au va poate trebuie de la cu pe din prin despre fără după între
		şi si sau dar dacă nu mai foarte tot toate fiecare aici`
	turkishWords = `bir ve için ile bu değil olarak
		şu o ben sen biz siz onlar bana beni benim sana onun bizim kim ne neden niçin nasıl nerede nereye hangi kaç nedir
		kimdir mi mı mu mü misin mısın var yok olan oldu olur veya ya ama fakat çünkü eğer ki de da gibi kadar göre sonra
		önce çok daha en her hiç tüm bazı burada lütfen teşekkürler`
	irishWords = `agus tá níl bhfuil ag
		an na is ní bhí beidh mé tú sé sí muid sibh siad mo do a ár seo sin cé cad cá conas cathain cén ar as chun de
		faoi go i le ó roimh sa sna ach nó má nach gach`
	polishWords = `się jest nie że są dla
		ten ta to te ja ty on ona my wy oni mi mnie mój moja nasz kto co gdzie kiedy jak dlaczego jaki jaka jakie który
		która które ile czy był była było będzie być ma mam może można w we z ze na do od po o przez przy bez i a ale lub
		albo oraz tak już bardzo tylko proszę`
	czechWords = `jsou není že při nebo
		ten ta to já ty on ona my vy oni mi mě můj náš se si kdo co kde kdy jak proč jaký jaká jaké který která které
		kolik je jsem byl byla bylo bude být má mám může v ve z ze na do od po o pro bez s k a ale i ne už jen prosím`
	indonesianWords = `yang untuk dengan tidak dari adalah
		ini itu saya aku kamu anda dia kami kita mereka apa apakah siapa kapan mana bagaimana mengapa berapa ada akan
		sudah bisa harus di ke pada dalam oleh dan atau tetapi jika karena juga sangat semua setiap tolong`
	vietnameseWords = `của và là không được những
		các một này đó tôi bạn chúng ai gì nào đâu sao có đã sẽ đang ở trong cho với từ để hoặc nhưng nếu vì thì rất hãy`
)

// alsoEnglish are the words of those lists that are everyday English, or names. They are no sign of another
// language. The function words of English need not be listed.
const alsoEnglish = `
	die den man war hat bin dir son sea era hay sin con ha favor dame dime ton car pour par comment chez pendant
	ma come per dove fare ai fa mia lei lo ho hem met door van dan want tot ben dig min din men var om till mitt mina
	den bare alle mit ten ona pro ale co ty ada aku mana kim sen ne ya hun han jo go sin mo ar ag hol mint volt ott ela
	ella eu ok os com em um er oh ed im ui vi ci ti ts sa pe fi se si su ta ki mu ja na nu ni ze au al el ke oss mig
	meg deg seg ble av ved vid tem ter sem ser nos ins ans tes tu des est el cat care tai kun sau uno leur soy mas
	dos pod von`

// nameParticles are the words of those lists that also stand inside names, and in phrases that English has borrowed.
const nameParticles = `del della dei der las los les das una que qui quoi non sans sur aux pas nada todo`

// otherScriptWords are the function words of Russian, Arabic, Hebrew, Greek and Hindi. Their script is sign
// enough of their language.
const otherScriptWords = `
	я ты он она оно мы вы они меня мне тебя тебе его ему ее ей нас нам вас вам их им себя мой моя мое мои наш наша наши
	ваш свой этот эта это эти этом этого тот та то те кто что где куда откуда когда как почему зачем какой какая какое
	какие каком который которая которые сколько чем ли был была было были будет быть есть можно может нужно надо в во
	на с со к ко по из от до за для о об у при про без над под через между и а но или если чтобы потому не ни нет да
	же бы уже еще только очень тоже также все всех там тут здесь так пожалуйста
	في من إلى على عن مع بين حتى عند بعد قبل خلال منذ حول ضد و أو ثم لكن أن إن أنه إذا لأن كما لا لم لن ليس قد لقد هل ما
	ماذا متى أين كيف لماذا كم أي الذي التي الذين هذا هذه ذلك تلك هؤلاء هو هي هم أنا أنت نحن كان كانت كانوا يكون تكون
	تم يتم يمكن كل بعض غير هنا هناك له لها لي به بها فيه فيها عليه عليها منه منها أيضا
	של את על עם אל מן בין עד אחרי לפני או אבל אם כי גם רק לא כן יש אין זה זאת זו אלה הוא היא הם הן אני אתה אנחנו לי לו
	לה מה מי איפה מתי איך למה כמה איזה האם היה הייתה היו יהיה כל אשר בבקשה
	ο η το οι τα του της των τον την τους τις ένας μια ένα και ή αλλά αν ότι να θα δεν σε στο στη στην στον στα με για
	από είναι ήταν έχει τι ποιος ποια ποιο πού πότε πώς γιατί μου σου μας αυτό
	का की के को में से पर ने और या है हैं था थी थे हो यह वह ये वे मैं हम आप मुझे क्या कौन कब कहाँ कैसे क्यों नहीं भी एक लिए कि`

// functionCharacters are the Chinese particles, pronouns and the like, and the particles of Japanese. A pair
// of characters that has one is seldom a word: it spans the end of one word and the start of the next.
const functionCharacters = `的了吗嗎呢吧啊呀么麼我你您他她它们們这這那哪谁誰是在和与與或把被也都就很请請什怎` + `のはをがにへ`

// functionPairs are the function words of two characters that have none of functionCharacters.
const functionPairs = `
	一个 一個 一下 一些 多少 如何 为何 為何 何时 何時 可以 能否 应该 應該 需要 没有 沒有 有没 有沒 因为 因為 所以 如果 虽然 然后
	已经 已經 关于 關於 对于 對於 以及 时候 時候 之后 之前 不要 不能 不会 不會 还有 還有
	です ます ませ せん した して てい いる ある する から まで すか どう どこ いつ なぜ これ それ この その くだ ださ さい`

// contentPairs are words, though they have one of functionCharacters.
const contentPairs = `目的 了解 存在 在线 在線 和平 共和 饱和 总和 参与 參與 首都 成都 京都 都市 就业 就绪 成就 请求 請求 申请 申請 邀请 邀請
	请假 被动 被告 吉他 酒吧 网吧`
